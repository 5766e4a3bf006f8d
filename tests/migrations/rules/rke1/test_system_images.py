from tests.support import V, found, only

HYPERKUBE = "rancher/hyperkube:v1.22.17-rancher1"


def images(**pins):
    return "system_images:\n" + "".join(f"  {key}: {image}\n" for key, image in pins.items())


def test_stock_pins_go_and_a_custom_one_stays_with_a_warning(repo):
    repo.cluster(22, images(kubernetes=HYPERKUBE, coredns="acme/coredns:1.8.6-fips"))
    plan = repo.migrate("1.24")
    assert repo.rest() == images(coredns="acme/coredns:1.8.6-fips")
    assert [(f.severity, f.status) for f in found(plan, "system-images")] == [
        ("blocker", "patched"),
        ("warning", "manual"),
    ]
    assert (plan.target["coredns"], plan.steps[-1].support["coredns"]) == ("v1.8.6", "unknown")


def test_a_mirror_is_kept_and_moved_at_every_step(repo):
    repo.cluster(22, images(kubernetes=f"harbor.example.com:8443/hub/{HYPERKUBE}"))
    plan = repo.migrate("1.24")
    assert "harbor.example.com:8443/hub/rancher/hyperkube:v1.24.17-rancher1" in repo.read()
    assert "rancher/hyperkube:v1.23.16-rancher2" in plan.steps[0].artifacts


def test_a_mirror_that_drops_the_organisation_keeps_its_form(repo):
    repo.cluster(22, images(kubernetes="registry.example.com/k8s/hyperkube:v1.22.17-rancher1"))
    repo.migrate("1.23")
    assert repo.rest() == images(kubernetes="registry.example.com/k8s/hyperkube:v1.23.16-rancher2")


def test_a_new_image_that_the_mirror_pins_miss_is_named(repo):
    repo.cluster(
        "v1.18.20-rancher1-3", images(alpine="mirror.example.com/rancher/rke-tools:v0.1.78")
    )
    messages = [each.message for each in found(repo.plan("1.19"), "system-images")]
    assert any("ingress_webhook" in text and "Docker Hub" in text for text in messages)


def test_a_pin_in_the_default_registry_only_repeats_the_default(repo):
    registry = "private_registries: [{url: r.example.com, is_default: true}]\n"
    repo.cluster(22, registry + images(kubernetes=f"r.example.com/{HYPERKUBE}"))
    repo.migrate("1.23")
    assert repo.rest() == registry


def test_a_custom_kubernetes_image_blocks_every_step(repo):
    repo.cluster(22, images(kubernetes="acme/hyperkube:v1.22.17-patched"))
    blockers = found(repo.plan("1.24"), "system-images")
    assert [(f.step, f.severity, f.status) for f in blockers] == [
        (1, "blocker", "manual"),
        (2, "blocker", "manual"),
    ]


def test_a_pin_from_a_later_minor_stays_until_the_route_catches_up(repo):
    repo.cluster(19, images(etcd="rancher/mirrored-coreos-etcd:v3.5.3"))
    plan = repo.migrate("1.22")
    assert {step.state["etcd"] for step in plan.steps} == {"v3.5.3"}
    assert [any(p.rule == "system-images" for p in s.patches) for s in plan.steps] == [0, 0, 1]


def test_etcd_is_not_made_to_skip_a_minor(repo):
    repo.cluster(21, images(etcd="rancher/coreos-etcd:v3.3.15-rancher1"))
    assert only(repo.migrate("1.22"), "system-images").status == "manual"
    assert "v3.3.15" in repo.read()


def test_a_custom_metrics_server_meets_the_hazard_that_a_removed_pin_escapes(repo):
    repo.cluster(22, images(metrics_server="acme/metrics:v0.5.0"))
    assert only(repo.plan(V[23]), "metrics-server-node-stats").line == 5
    repo.cluster(22, images(metrics_server="rancher/mirrored-metrics-server:v0.5.0"))
    assert not found(repo.plan(V[23]), "metrics-server-node-stats")


def test_empty_pins_are_no_pins(repo):
    repo.cluster(22, images(etcd="", kubernetes='""'))
    assert not found(repo.plan("1.23"), "system-images")


def test_a_hyperkube_with_a_tag_of_its_own_is_custom(repo):
    text = images(kubernetes=f"harbor.example.com/{HYPERKUBE}-zfs")
    repo.cluster(22, text)
    assert only(repo.migrate("1.23"), "system-images").status == "manual"
    assert repo.rest() == text
