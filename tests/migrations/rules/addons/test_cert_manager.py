"""cert-manager's change of group, and its way to v1."""

import pytest

from migrations.documents.yaml.parse import load
from tests.support import found, only

OLD = "certmanager.k8s.io/v1alpha1"
TO_0_11 = {"cert-manager": "v0.11.1"}, {"cert-manager": "v0.10.1", "kubernetes": "1.15"}
TO_1_6 = {"cert-manager": "v1.6.3"}, {"cert-manager": "v1.5.5", "kubernetes": "1.21"}


def write(repo, api_version, kind, spec="{}", annotations="{}"):
    metadata = f"{{name: web, annotations: {annotations}}}"
    text = f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {metadata}\nspec: {spec}\n"
    repo.write("web.yaml", text)
    return text


def ingress(repo, annotations):
    return write(repo, "networking.k8s.io/v1beta1", "Ingress", annotations=annotations)


def result(repo):
    return load(repo.read("web.yaml"))[0]


def test_the_group_of_an_issuer_reference_moves_too(repo):
    write(repo, OLD, "Certificate", "{issuerRef: {name: ca, group: certmanager.k8s.io}}")
    repo.migrate(*TO_0_11)
    assert result(repo)["apiVersion"] == "cert-manager.io/v1alpha2"
    assert result(repo)["spec"]["issuerRef"]["group"] == "cert-manager.io"


def test_nothing_moves_before_0_11(repo):
    before = write(repo, OLD, "Issuer", annotations="{certmanager.k8s.io/issuer: ca}")
    repo.migrate({"cert-manager": "v0.10.1"}, {"cert-manager": "v0.9.1", "kubernetes": "1.15"})
    assert repo.read("web.yaml") == before


def test_a_long_route_takes_an_object_through_both_changes(repo):
    write(repo, OLD, "Certificate", "{keySize: 4096}")
    repo.migrate({"cert-manager": "v1.1.1"}, {"cert-manager": "v0.10.1", "kubernetes": "1.16"})
    assert result(repo)["apiVersion"] == "cert-manager.io/v1"
    assert result(repo)["spec"] == {"privateKey": {"size": 4096}}


@pytest.mark.parametrize(
    ("api_version", "kind", "spec"),
    [
        (OLD, "Certificate", "{acme: {config: [{domains: [a.example.com]}]}}"),
        (OLD, "Issuer", "{acme: {dns01: {providers: [{name: dns}]}}}"),
        ("cert-manager.io/v1alpha2", "ClusterIssuer", "{acme: {http01: {}}}"),
    ],
)
def test_the_old_acme_form_is_left_to_a_person(repo, api_version, kind, spec):
    before = write(repo, api_version, kind, spec)
    assert only(repo.migrate(*TO_0_11), "cert-manager-acme").severity == "blocker"
    assert repo.read("web.yaml") == before


def test_an_issuer_with_solvers_is_moved(repo):
    write(repo, OLD, "Issuer", "{acme: {solvers: [{http01: {ingress: {}}}]}}")
    assert not found(repo.migrate(*TO_0_11), "cert-manager-acme")
    assert result(repo)["apiVersion"] == "cert-manager.io/v1alpha2"


def test_annotations_are_renamed_and_those_with_no_successor_stay(repo):
    ingress(
        repo,
        "{certmanager.k8s.io/issuer: ca, certmanager.k8s.io/acme-http01-edit-in-place: 'true', "
        "certmanager.k8s.io/acme-challenge-type: dns01}",
    )
    plan = repo.migrate(*TO_0_11)
    assert result(repo)["metadata"]["annotations"] == {
        "cert-manager.io/issuer": "ca",
        "acme.cert-manager.io/http01-edit-in-place": "true",
        "certmanager.k8s.io/acme-challenge-type": "dns01",
    }
    assert {each.status for each in found(plan, "cert-manager-annotation")} == {"patched", "manual"}


def test_an_ingress_that_names_its_issuer_the_new_way_gets_no_second_one(repo):
    before = ingress(repo, "{certmanager.k8s.io/issuer: a, cert-manager.io/cluster-issuer: b}")
    assert not found(repo.migrate(*TO_0_11), "cert-manager-annotation")
    assert repo.read("web.yaml") == before


def test_an_annotation_that_is_long_ignored_is_not_brought_back_to_life(repo):
    before = ingress(repo, "{certmanager.k8s.io/issuer: ca}")
    assert only(repo.migrate(*TO_1_6), "cert-manager-annotation").status == "manual"
    assert repo.read("web.yaml") == before


def test_an_annotation_in_a_charts_values_is_reported(repo):
    spec = "{values: {ingress: {annotations: {certmanager.k8s.io/issuer: ca}}}}"
    write(repo, "helm.fluxcd.io/v1", "HelmRelease", spec)
    assert only(repo.migrate(*TO_0_11), "cert-manager-annotation").status == "manual"


@pytest.mark.parametrize(
    ("served", "kind", "before", "after"),
    [
        (
            "v1alpha2",
            "Certificate",
            "{organization: [Acme], subject: {countries: [NL]}, keyAlgorithm: rsa, keySize: 4096, "
            "keyEncoding: pkcs8, privateKey: {rotationPolicy: Always}}",
            "{subject: {countries: [NL], organizations: [Acme]}, "
            "privateKey: {rotationPolicy: Always, algorithm: RSA, size: 4096, encoding: PKCS8}}",
        ),
        (
            "v1beta1",
            "Certificate",
            "{uriSANs: [a], emailSANs: [b], privateKey: {algorithm: ECDSA}}",
            "{uris: [a], emailAddresses: [b], privateKey: {algorithm: ECDSA}}",
        ),
        ("v1alpha3", "CertificateRequest", "{csr: abcd}", "{request: abcd}"),
        (
            "v1beta1",
            "ClusterIssuer",
            "{acme: {solvers: [{dns01: {clouddns: {project: p}}}, {dns01: {route53: {}}}]}}",
            "{acme: {solvers: [{dns01: {cloudDNS: {project: p}}}, {dns01: {route53: {}}}]}}",
        ),
    ],
)
def test_fields_take_their_places_in_v1(repo, served, kind, before, after):
    write(repo, f"cert-manager.io/{served}", kind, before)
    repo.migrate(*TO_1_6)
    assert result(repo)["apiVersion"] == "cert-manager.io/v1"
    assert result(repo)["spec"] == load(after)[0]


@pytest.mark.parametrize(
    ("api_version", "kind", "spec", "severity"),
    [
        ("cert-manager.io/v1alpha2", "Certificate", "{keyAlgorithm: '${KEY}'}", "blocker"),
        ("cert-manager.io/v1alpha2", "Certificate", "{uriSANs: [a], uris: [b]}", "blocker"),
        ("cert-manager.io/v1beta1", "Certificate", "{keySize: 4096}", "blocker"),
        ("acme.cert-manager.io/v1alpha2", "Order", "{}", "blocker"),
        ("cert-manager.io/v1", "Certificate", "{keySize: 4096}", "warning"),
    ],
)
def test_what_would_be_a_guess_is_not_converted(repo, api_version, kind, spec, severity):
    before = write(repo, api_version, kind, spec)
    assert only(repo.migrate(*TO_1_6), "cert-manager-api").severity == severity
    assert repo.read("web.yaml") == before


def test_an_old_version_is_only_a_warning_while_it_is_served(repo):
    write(repo, "cert-manager.io/v1alpha2", "Issuer")
    plan = repo.migrate(
        {"cert-manager": "v1.0.4"}, {"cert-manager": "v0.16.1", "kubernetes": "1.18"}
    )
    assert only(plan, "cert-manager-api").severity == "warning"
    assert result(repo)["apiVersion"] == "cert-manager.io/v1"


def test_another_projects_certificate_is_left_alone(repo):
    before = write(repo, "networking.example.com/v1alpha2", "Certificate", "{keySize: 1, acme: {}}")
    plan = repo.migrate(*TO_1_6)
    assert not found(plan, "cert-manager-api") + found(plan, "cert-manager-acme")
    assert repo.read("web.yaml") == before


@pytest.mark.parametrize(
    ("entry", "file"),
    [
        ("commonAnnotations: {certmanager.k8s.io/issuer: ca}", "kustomization.yaml"),
        ("transformers: [annotate.yaml]", "annotate.yaml"),
    ],
)
def test_an_old_annotation_from_an_overlay_is_found_on_an_object_that_has_none(repo, entry, file):
    repo.write("web.yaml", "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: web}\n")
    repo.write(
        "annotate.yaml",
        "apiVersion: builtin\nkind: AnnotationsTransformer\nmetadata: {name: a}\n"
        "annotations: {certmanager.k8s.io/issuer: ca}\n"
        "fieldSpecs: [{path: metadata/annotations, create: true}]\n",
    )
    repo.write("kustomization.yaml", f"resources: [web.yaml]\n{entry}\n")
    finding = only(repo.migrate(*TO_0_11), "cert-manager-annotation")
    assert (finding.file, finding.status) == (file, "manual")
