# What becomes of ingress-nginx's annotations and settings under Traefik's kubernetesIngressNGINX
# provider. The keys are described in compat/replacements.py. Severities are this project's judgement.
old: ingress-nginx
new: traefik
prefix: nginx.ingress.kubernetes.io/
sources:
  - https://github.com/traefik/traefik/tree/v3.7.9/pkg/provider/kubernetes/ingress-nginx
  - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/nginx-to-traefik.md
  - https://github.com/kubernetes/ingress-nginx/tree/dbb11b92ddb7/docs/user-guide/nginx-configuration

# Earlier releases have no body size limit and no timeouts, which every ingress-nginx has, and they
# ignore allow lists, client certificates and rewrites.
needs: "3.7.0"
chart:
  repository: https://traefik.github.io/charts
  version: "41.3.0"
  app: "3.7.11"
  kubernetes: "1.25"
  sources: ["https://github.com/traefik/traefik-helm-chart/tree/v41.3.0/traefik"]
rke2:
  key: ingress-controller
  old_chart: rke2-ingress-nginx
  new_chart: rke2-traefik
  before: "1.37"
  defaults:
    controller: {kind: DaemonSet, hostPort: {enabled: true}, service: {enabled: false},
      watchIngressWithoutClass: true}
  sources:
    - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f/docs/reference/ingress_migration.md
    - https://github.com/rancher/rke2-charts/tree/d83185c93194/assets/rke2-traefik
    - https://github.com/rancher/rke2-charts/tree/d83185c93194/assets/rke2-ingress-nginx
# Read from templates/controller-ingressclass.yaml at each tag of the old chart.
annotates_class_from: "4.11.0"

# From internal/ingress/controller/config/config.go at these tags. 1.9 turned snippets off in the
# chart's values, which decide.
old_defaults:
  "0.1.0": {allow-snippet-annotations: "true", allow-cross-namespace-resources: "true",
    annotations-risk-level: Critical, strict-validate-path-type: "false", hsts: "true",
    hsts-max-age: "15724800", hsts-include-subdomains: "true", proxy-request-buffering: "on",
    proxy-body-size: 1m, proxy-connect-timeout: "5", proxy-real-ip-cidr: 0.0.0.0/0}
  "1.9.0": {allow-snippet-annotations: "false"}
  "1.9.6": {hsts-max-age: "31536000"}
  "1.12.0": {allow-cross-namespace-resources: "false", annotations-risk-level: High,
    strict-validate-path-type: "true"}

# https://github.com/rancher/rancher/blob/00a8f1165d45/chart/templates/ingress.yaml
rancher_annotations: {proxy-connect-timeout: "30", proxy-read-timeout: "1800", proxy-send-timeout: "1800"}

read_from:
  "3.5.0": [affinity, auth-realm, auth-response-headers, auth-secret, auth-secret-type, auth-type,
    auth-url, backend-protocol, cors-allow-credentials, cors-allow-headers, cors-allow-methods,
    cors-allow-origin, cors-expose-headers, cors-max-age, enable-cors, force-ssl-redirect,
    proxy-ssl-name, proxy-ssl-secret, proxy-ssl-server-name, proxy-ssl-verify, service-upstream,
    session-cookie-domain, session-cookie-max-age, session-cookie-name, session-cookie-path,
    session-cookie-samesite, session-cookie-secure, ssl-passthrough, ssl-redirect, use-regex]
  "3.7.0": [affinity-canary-behavior, allowlist-source-range, app-root, auth-method, auth-signin,
    auth-snippet, auth-tls-pass-certificate-to-upstream, auth-tls-secret, auth-tls-verify-client,
    canary, canary-by-cookie, canary-by-header, canary-by-header-pattern, canary-by-header-value,
    canary-weight, canary-weight-total, client-body-buffer-size, configuration-snippet,
    custom-headers, custom-http-errors, default-backend, enable-access-log, enable-global-auth,
    from-to-www-redirect, limit-burst-multiplier, limit-connections, limit-rpm, limit-rps,
    permanent-redirect, permanent-redirect-code, proxy-body-size, proxy-buffer-size,
    proxy-buffering, proxy-buffers-number, proxy-connect-timeout, proxy-http-version,
    proxy-max-temp-file-size, proxy-next-upstream, proxy-next-upstream-timeout,
    proxy-next-upstream-tries, proxy-read-timeout, proxy-request-buffering, proxy-send-timeout,
    rewrite-target, server-alias, server-snippet, session-cookie-expires, temporal-redirect,
    temporal-redirect-code, upstream-hash-by, upstream-vhost, whitelist-source-range,
    x-forwarded-prefix]

switches: [auth-tls-pass-certificate-to-upstream, canary, cors-allow-credentials, enable-access-log,
  enable-cors, enable-global-auth, force-ssl-redirect, from-to-www-redirect, service-upstream,
  session-cookie-secure, ssl-passthrough, ssl-redirect, use-regex]
guards: [allowlist-source-range, auth-tls-secret, auth-type, auth-url, configuration-snippet,
  whitelist-source-range]
with_variables: [auth-signin, auth-url, upstream-hash-by, upstream-vhost]

differences:
  - names: [affinity]
    detail: A session stays with its pod even when more pods are added.
  - names: [auth-secret]
    detail: Try a login, since Traefik may not know the hash that the Secret uses.
  - names: [auth-tls-secret, auth-tls-verify-client]
    detail: Without a valid client certificate the handshake fails, where ingress-nginx answers 400.
  - names: [auth-url]
    detail: The answers of the authentication service are not cached.
  - names: [enable-cors]
    detail: Only a preflight request gets all of the CORS headers.
  - names: [enable-access-log]
    detail: It has no effect until you turn on Traefik's access log.
  - names: [from-to-www-redirect]
    detail: It has no effect on a wildcard host.
  - names: [limit-burst-multiplier, limit-connections, limit-rpm, limit-rps]
    detail: A client over the limit gets 429, and not 503.
  - names: [proxy-buffer-size, proxy-buffers-number, proxy-max-temp-file-size]
    detail: It counts only while proxy-buffering is on.
  - names: [proxy-next-upstream, proxy-next-upstream-tries]
    detail: A retry can go to the same pod again.
  - names: [ssl-passthrough]
    detail: The host gets no route for plain HTTP, and so no redirect to HTTPS.

lost:
  - names: [enable-modsecurity, enable-owasp-core-rules, modsecurity-snippet]
    severity: blocker
    harmless: ["false"]
    detail: Requests would reach the application without the web application firewall.
    remedy: Put a firewall in front of Traefik, or use the commercial Traefik Hub, which has one.
  - names: [denylist-source-range]
    severity: blocker
    detail: The denied addresses would get in.
    remedy: Use allowlist-source-range instead, or block the addresses in front of Traefik.
  - names: [auth-tls-match-cn]
    severity: blocker
    detail: Every client certificate of that CA would be accepted, whatever its name.
    remedy: Give these clients a CA of their own, or check the name in the application.
  - names: [auth-tls-verify-depth, proxy-ssl-verify-depth]
    severity: blocker
    detail: A certificate chain of any length would be accepted.
    remedy: Check that you trust every intermediate CA below this one.
  - names: [auth-proxy-set-headers, auth-request-redirect]
    severity: blocker
    detail: The authentication service would no longer get these headers, and may decide otherwise.
    remedy: Set the headers with proxy_set_header in auth-snippet.
  - names: [global-rate-limit]
    severity: blocker
    detail: There would be no rate limit.
    remedy: Use limit-rps or limit-rpm, which each Traefik pod counts by itself.
  - names: [satisfy]
    severity: blocker
    harmless: [all]
    detail: A client would have to pass every check, so one that passes only one is locked out.
    remedy: Give each kind of client a host or a path of its own.
  - names: [fastcgi-index, fastcgi-params-configmap]
    severity: blocker
    detail: Traefik cannot talk to a FastCGI backend, so the route stops working.
    remedy: Put a web server in front of the backend.
  - names: [stream-snippet]
    severity: blocker
    detail: The TCP or UDP server that it sets up would be gone.
    remedy: Give the port an entry point in Traefik, and an IngressRouteTCP or IngressRouteUDP.
  - names: [backend-protocol]
    values: [fcgi, ajp, auto_http]
    severity: blocker
    detail: Traefik would talk plain HTTP to this backend.
    remedy: Make the backend take HTTP, HTTPS or gRPC, and name that protocol.
  - names: [proxy-http-version]
    values: ["1.0"]
    severity: warning
    detail: The backend would get HTTP/1.1.
  - names: [affinity-canary-behavior]
    values: [legacy]
    severity: warning
    detail: A session would stay with the canary once it has reached it.
  - names: [affinity-mode]
    severity: warning
    harmless: [persistent]
    detail: Sessions would not be spread again when pods are added.
  - names: [load-balance, upstream-hash-by-subset, upstream-hash-by-subset-size]
    severity: warning
    harmless: [round_robin, "false"]
    detail: Requests would be spread over the pods in another way.
  - names: [auth-always-set-cookie, auth-signin-redirect-param, auth-tls-error-page]
    severity: warning
    harmless: ["false", rd]
    detail: A refused client would get another answer, so try a login.
  - names: [auth-cache-duration, auth-cache-key]
    severity: warning
    detail: The authentication service would be asked for every request.
  - names: [limit-allowlist, limit-whitelist]
    severity: warning
    detail: The rate limits would apply to these addresses too.
  - names: [limit-rate, limit-rate-after]
    severity: warning
    harmless: ["0"]
    detail: Downloads would no longer be slowed down.
  - names: [mirror-host, mirror-request-body, mirror-target]
    severity: warning
    detail: Requests would no longer be mirrored.
  - names: [proxy-cookie-domain, proxy-cookie-path, proxy-redirect-from, proxy-redirect-to]
    severity: warning
    harmless: ["off"]
    detail: The backend's cookies and redirects would reach the client unchanged.
  - names: [session-cookie-change-on-failure, session-cookie-conditional-samesite-none]
    severity: warning
    harmless: ["false"]
    detail: The session cookie would be set without this option.
  - names: [proxy-ssl-ciphers, proxy-ssl-protocols, ssl-ciphers, ssl-prefer-server-ciphers]
    severity: warning
    detail: Traefik would use its own TLS versions and ciphers.
  - names: [enable-opentelemetry, enable-opentracing, opentelemetry-operation-name,
      opentelemetry-trust-incoming-span, opentracing-trust-incoming-span]
    severity: warning
    harmless: ["false"]
    detail: These requests would not be traced.
    remedy: Set up tracing in Traefik's values.
  - names: [connection-proxy-header, disable-proxy-intercept-errors, relative-redirects,
      use-port-in-redirects]
    severity: warning
    harmless: ["false"]
    detail: Clients or the backend may get other headers or error pages.
  - names: [preserve-trailing-slash]
    detail: Traefik keeps the slash in its redirects anyway.
  - names: [auth-keepalive, auth-keepalive-requests, auth-keepalive-share-vars,
      auth-keepalive-timeout, enable-rewrite-log, http2-push-preload, proxy-busy-buffers-size]
    detail: It only tunes NGINX.
  - names: [global-rate-limit-ignored-cidrs, global-rate-limit-key, global-rate-limit-window,
      modsecurity-transaction-id]
    detail: It only adjusts a feature that Traefik does not have.

# https://github.com/traefik/traefik/tree/v3.7.9/pkg/middlewares/ingressnginx
snippets:
  headers: [add_header, expires, more_clear_headers, more_clear_input_headers, more_set_headers,
    more_set_input_headers, proxy_hide_header, proxy_method, proxy_set_header]
  control: [allow, auth_request_set, deny, if, location, return, rewrite, set]
  variables: [arg_*, args, best_http_host, content_length, content_type, cookie_*, document_uri,
    escaped_request_uri, host, hostname, http_*, is_args, proxy_add_x_forwarded_for, query_string,
    remote_addr, request_method, request_uri, scheme, server_name, server_port, uri]
  vhost_variables: [ingress_name, location_path, namespace, service_name, service_port]

# Keys of the controller's ConfigMap that are options of the provider.
options:
  allow-cross-namespace-resources: {name: allowCrossNamespaceResources, unit: switch}
  client-body-buffer-size: {name: clientBodyBufferSize, unit: bytes}
  global-allowed-response-headers: {name: globalAllowedResponseHeaders, unit: list}
  global-auth-url: {name: globalAuthUrl, unit: text, is_guard: true}
  proxy-body-size: {name: proxyBodySize, unit: bytes}
  proxy-buffer-size: {name: proxyBufferSize, unit: bytes}
  proxy-buffering: {name: proxyBuffering, unit: switch}
  proxy-buffers-number: {name: proxyBuffersNumber, unit: number}
  proxy-connect-timeout: {name: proxyConnectTimeout, unit: number}
  proxy-next-upstream: {name: proxyNextUpstream, unit: text}
  proxy-next-upstream-timeout: {name: proxyNextUpstreamTimeout, unit: number}
  proxy-next-upstream-tries: {name: proxyNextUpstreamTries, unit: number}
  proxy-read-timeout: {name: proxyReadTimeout, unit: number}
  proxy-request-buffering: {name: proxyRequestBuffering, unit: switch}
  proxy-send-timeout: {name: proxySendTimeout, unit: number}
  strict-validate-path-type: {name: strictValidatePathType, unit: switch}
  upstream-keepalive-timeout: {name: upstreamKeepaliveTimeout, unit: number}

# Values of the old chart that mean the same in the new one.
copied:
  controller.kind: deployment.kind
  controller.replicaCount: deployment.replicas
  controller.nodeSelector: nodeSelector
  controller.tolerations: tolerations
  controller.priorityClassName: priorityClassName

# The rest, by the path of the value. The first entry that matches counts, and a ConfigMap key or a
# flag that none matches is a blocker.
settings:
  - names: [controller.config.enable-modsecurity, controller.config.enable-owasp-modsecurity-crs,
      controller.config.modsecurity-snippet]
    severity: blocker
    harmless: ["false"]
    detail: Requests would reach every application without the web application firewall.
    remedy: Put a firewall in front of Traefik, or use the commercial Traefik Hub, which has one.
  - names: [controller.config.denylist-source-range, controller.config.block-*]
    severity: blocker
    detail: The clients that it blocks would get in.
    remedy: Block them in front of Traefik.
  - names: [controller.config.global-auth-cache-*]
    severity: warning
    detail: The authentication service would be asked for every request.
  - names: [controller.config.global-auth-*, controller.config.no-auth-locations]
    severity: blocker
    detail: Of the global authentication, Traefik takes only the URL.
    remedy: Move these settings to the auth-* annotations of each Ingress.
  - names: [controller.config.*-snippet, controller.customTemplate, controller.extraModules,
      controller.extraContainers, controller.config.plugins]
    severity: blocker
    detail: Whatever it refuses or routes would be lost.
    remedy: Rebuild it with Traefik's middlewares, or check that you can do without it.
  - names: [controller.config.bind-address, controller.config.ssl-reject-handshake,
      controller.config.disable-ipv6, controller.extraArgs.disable-catch-all,
      controller.config.annotation-value-word-blocklist]
    severity: blocker
    harmless: ["false"]
    detail: Traefik would answer requests that ingress-nginx turns away.
  - names: [controller.config.ssl-redirect]
    severity: blocker
    harmless: ["true"]
    detail: >-
      Traefik would redirect plain HTTP to HTTPS for every Ingress with spec.tls. Behind a proxy that
      ends TLS, that can be an endless redirect.
    remedy: 'Give each of those Ingresses the annotation ssl-redirect: "false".'
  - names: [controller.config.proxy-set-headers, controller.proxySetHeaders]
    severity: blocker
    detail: The backends would get these headers as the client sent them, or not at all.
    remedy: Set them with a headers Middleware on Traefik's entry points.
  - names: [controller.extraArgs.annotations-prefix]
    severity: blocker
    harmless: [nginx.ingress.kubernetes.io]
    detail: Traefik would ignore every annotation with your prefix, and still serve the routes.
    remedy: Write the annotations with the usual prefix as well.
  - names: [controller.extraArgs.*-services-configmap]
    severity: blocker
    detail: The ports in that ConfigMap would no longer be served.
    remedy: Give each an entry point in Traefik, and an IngressRouteTCP or IngressRouteUDP.
  - names: [controller.service.internal]
    severity: blocker
    detail: Clients of the internal load balancer would lose their routes.
    remedy: Add it under service.additionalServices in Traefik's values.
  - names: [controller.service.targetPorts.http]
    severity: blocker
    harmless: [http, "80"]
    detail: &target-port The load balancer would send its traffic to the wrong port of Traefik.
    remedy: &set-target-port Set targetPort under ports in Traefik's values.
  - names: [controller.service.targetPorts.https]
    severity: blocker
    harmless: [https, "443"]
    detail: *target-port
    remedy: *set-target-port
  - names: [controller.config.add-headers, controller.addHeaders, controller.config.hide-headers]
    severity: warning
    detail: Responses would no longer have their headers changed.
    remedy: Use a headers Middleware on Traefik's entry points.
  - names: [defaultBackend, controller.extraArgs.default-backend-service,
      controller.config.custom-http-errors]
    severity: warning
    detail: Clients would get Traefik's and the backends' own error pages.
    remedy: >-
      To keep yours, deploy them apart from ingress-nginx, and set defaultBackendService and
      customHTTPErrors in the provider's values.
  - names: [controller.metrics, controller.extraArgs.enable-metrics, controller.config.*log*,
      controller.config.*opentelemetry*, controller.config.otel-*, controller.config.otlp-*,
      controller.config.*opentracing*, controller.config.jaeger-*, controller.opentelemetry,
      controller.config.generate-request-id]
    severity: warning
    harmless: ["false"]
    detail: Dashboards, alerts and log parsers that read ingress-nginx would get no more data.
    remedy: Set up metrics, access logs and tracing in Traefik's values.
  - names: [controller.config.use-gzip, controller.config.enable-brotli]
    severity: warning
    harmless: ["false"]
    detail: Responses would no longer be compressed.
    remedy: Use a compress Middleware on Traefik's entry points.
  - names: [controller.config.ssl-ciphers, controller.config.ssl-ecdh-curve,
      controller.config.enable-ocsp]
    severity: warning
    harmless: ["false"]
    detail: Traefik would use its own TLS defaults.
    remedy: Set tlsOptions in Traefik's values if those do not suit you.
  - names: [controller.config.*-timeout, controller.config.keep-alive*,
      controller.config.upstream-keepalive-*, controller.config.*header-buffer*,
      controller.config.http2-*, controller.config.use-http2, controller.config.load-balance,
      controller.config.enable-underscores-in-headers, controller.config.ignore-invalid-headers,
      controller.config.compute-full-forwarded-for, controller.config.http-redirect-code,
      controller.config.limit-*-status-code, controller.config.use-geoip*,
      controller.config.service-upstream, controller.config.retry-non-idempotent]
    severity: warning
    detail: Traefik would handle connections and headers by its own defaults.
  - names: [controller.extraArgs.publish-status-address, controller.publishService.pathOverride]
    severity: warning
    detail: The Ingresses would show Traefik's own address in their status.
    remedy: Set publishStatusAddress in the provider's values.
  - names: [controller.affinity, controller.topologySpreadConstraints, controller.autoscaling,
      controller.keda, controller.resources, controller.minAvailable, controller.maxUnavailable]
    severity: warning
    detail: Traefik's pods would be sized and placed by its chart's defaults.
    remedy: Set the same for Traefik's pods, with their own labels.
  - names: [controller.config.*worker*, controller.config.*hash*, controller.config.gzip-*,
      controller.config.brotli-*, controller.config.ssl-session-*, controller.config.ssl-buffer-size,
      controller.config.server-tokens, controller.config.reuse-port, controller.config.lua-shared-dicts,
      controller.config.proxy-busy-buffers-size, controller.extraArgs.v]
    detail: It only tunes NGINX.
  - names: [controller.admissionWebhooks, controller.image, controller.name, controller.electionID,
      controller.enableAnnotationValidations, controller.updateStrategy, controller.publishService,
      controller.extraArgs.election-id, controller.extraArgs.validating-webhook*,
      controller.extraArgs.enable-annotation-validation, controller.extraArgs.configmap,
      controller.extraArgs.publish-service, controller.extraArgs.update-status, controller.*Probe,
      controller.containerPort, controller.dnsPolicy, rbac, serviceAccount, global, fullnameOverride,
      nameOverride, revisionHistoryLimit]
    detail: It is about ingress-nginx's own pods.
