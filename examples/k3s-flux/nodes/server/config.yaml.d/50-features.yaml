kube-apiserver-arg+:
  - feature-gates=ValidatingAdmissionPolicy=true # turned on while it was in beta
  - event-ttl=6h
