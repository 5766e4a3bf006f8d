"""What becomes of ingress-nginx's routes and settings under Traefik. It reads no file."""
