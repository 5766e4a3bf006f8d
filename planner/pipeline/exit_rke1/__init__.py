"""Leave RKE1: the files of a new RKE2 cluster, and the steps of the move to it."""
