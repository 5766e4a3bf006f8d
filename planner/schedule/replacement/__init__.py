"""The steps in which Traefik takes the place of ingress-nginx."""
