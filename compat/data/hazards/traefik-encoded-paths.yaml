id: traefik-encoded-paths
title: Traefik 3.6.4 to 3.6.6 refuse some encoded paths
severity: warning
affects:
  releases: {traefik: ">=3.6.4 <3.6.7"}
symptom: requests whose path has certain encoded characters get 400 Bad Request
remedy: Use 3.6.7 or later, or allow those characters in the entry point's encodedCharacters.
confidence: maintainer-said
sources:
  - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v3.md
