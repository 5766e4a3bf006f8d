apiVersion: traefik.containo.us/v1alpha1
kind: IngressRoute
metadata:
  name: shop
spec:
  entryPoints: [websecure]
  routes:
    - kind: Rule
      match: Host(`shop.home.example.com`)
      services:
        - {name: shop, port: http}
  tls:
    secretName: shop-tls
