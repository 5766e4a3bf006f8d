publishers: [rook]
proven_from: "1.13.0"
proven_to: "1.20.6"
changes:
  - since: "1.14.0"
    old: csi.cephcsi.image
    remedy: Split it into repository and tag beside it, or the default image is pulled.
    example: {csi: {cephcsi: {image: "registry.example.com/csi:v1"}}}
    sources: &v1-14
      - https://github.com/rook/rook/blob/v1.14.0/deploy/charts/rook-ceph/templates/configmap.yaml
  - since: "1.14.0"
    old: csi.registrar.image
    remedy: Split it into repository and tag beside it, or the default image is pulled.
    example: {csi: {registrar: {image: "registry.example.com/csi:v1"}}}
    sources: *v1-14
  - since: "1.14.0"
    old: csi.provisioner.image
    remedy: Split it into repository and tag beside it, or the default image is pulled.
    example: {csi: {provisioner: {image: "registry.example.com/csi:v1"}}}
    sources: *v1-14
  - since: "1.14.0"
    old: csi.snapshotter.image
    remedy: Split it into repository and tag beside it, or the default image is pulled.
    example: {csi: {snapshotter: {image: "registry.example.com/csi:v1"}}}
    sources: *v1-14
  - since: "1.14.0"
    old: csi.attacher.image
    remedy: Split it into repository and tag beside it, or the default image is pulled.
    example: {csi: {attacher: {image: "registry.example.com/csi:v1"}}}
    sources: *v1-14
  - since: "1.14.0"
    old: csi.resizer.image
    remedy: Split it into repository and tag beside it, or the default image is pulled.
    example: {csi: {resizer: {image: "registry.example.com/csi:v1"}}}
    sources: *v1-14
