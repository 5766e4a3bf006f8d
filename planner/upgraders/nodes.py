"""Commands for the nodes of RKE2 and K3s: to install a release, and to wait for it."""

from collections.abc import Iterator

from compat.packaged import TITLES, Role
from compat.versions import Packaged, Version
from migrations.packaged.recognise import main_file_of
from migrations.wording import listed
from planner.model.plan import Command, Phase
from planner.model.shell import awaiting, comment, literally, one_line, required
from planner.upgraders.upgrader import Hop

_ROLES: dict[Role, str] = {
    "server": "As root on each server, one at a time. Go on only when it is Ready again:",
    "agent": "Then as root on each agent:",
}


def unit(distribution: Packaged, role: Role) -> str:
    return "k3s" if (distribution, role) == ("k3s", "server") else f"{distribution}-{role}"


def rke2_installer(release: Version | str, role: Role) -> str:
    kind = " INSTALL_RKE2_TYPE=agent" if role == "agent" else ""
    return f"curl -sfL https://get.rke2.io | INSTALL_RKE2_VERSION={release}{kind} sh -"


def _k3s_binary(release: str) -> str:
    """The download goes over a copy of the binary, so that it has its mode and SELinux label."""
    return (
        "(case $(uname -m) in x86_64) arch=amd64 file=k3s;; aarch64) arch=arm64 file=k3s-arm64;;\n"
        "    arm*) arch=arm file=k3s-armhf;; *) echo 'Unknown architecture'; exit 1;; esac\n"
        f"  url=https://github.com/k3s-io/k3s/releases/download/{release}\n"
        '  bin=$(readlink -f "$(command -v k3s)") && cp -a "$bin" "$bin.new" &&\n'
        '  curl -fL -o "$bin.new" "$url/$file" && sum=$(sha256sum < "$bin.new" | cut -c1-64) &&\n'
        '  curl -fsSL "$url/sha256sum-$arch.txt" | grep "^$sum " && mv "$bin.new" "$bin")'
    )


def _installed(distribution: Packaged, release: str, role: Role) -> str:
    """Starts nothing. `sh` succeeds on a failed download, so the version is checked."""
    if distribution == "k3s":
        return _k3s_binary(release)
    return f"{rke2_installer(release, role)} &&\n  rke2 --version | grep -F {release}"


def old_release(hop: Hop) -> str:
    """As a shell word. Under a channel, the files do not show which patch release runs."""
    old = hop.before.kubernetes
    if old.packaged and not hop.followed_channel:
        return old.text
    return required("OLD_RELEASE", "the release in version.txt of the backup")


def upgrade(hop: Hop) -> Iterator[Command]:
    name, new = hop.packaged_name, hop.after.kubernetes
    release = new.text if new.packaged else required("RELEASE", f"a {TITLES[name]} {new} release")
    if name == "k3s":
        yield Command(
            "run",
            comment(
                "These commands replace only the binary, so the service keeps its flags. If you "
                f"run the install script instead, with INSTALL_K3S_VERSION={release}, repeat "
                "every flag and K3S_ variable of its first run: it drops the others, and "
                "restarts K3s at once."
            ),
        )
    for role, where in _ROLES.items():
        restart = f"systemctl restart {unit(name, role)}"
        yield Command("run", comment(where))
        yield Command("run", f"{_installed(name, release, role)} &&\n  {restart}")


def downgrade(hop: Hop) -> Iterator[Command]:
    name, release = hop.packaged_name, old_release(hop)
    if name == "k3s":
        yield Command("rollback", "# Then on every node, put the old binary back. Do not start it.")
        yield Command("rollback", _installed(name, release, "server"))
    else:
        for role in _ROLES:
            yield Command("rollback", f"# Then on each {role}, install the old release:")
            yield Command("rollback", _installed(name, release, role))
    yield from copy_config(hop, "rollback")


def restart(hop: Hop, phase: Phase) -> Iterator[Command]:
    for role, where in _ROLES.items():
        yield Command(phase, comment(where))
        yield Command(phase, f"systemctl restart {unit(hop.packaged_name, role)}")


def copy_config(hop: Hop, phase: Phase) -> Iterator[Command]:
    if not hop.node_files:
        return
    files, main = (
        listed(map(one_line, hop.node_files)),
        f"/etc/rancher/{hop.packaged_name}/config.yaml",
    )
    home = listed(dict.fromkeys(main + ".d" * (main_file_of(e) != e) for e in hop.node_files))
    text = f"Copy this step's edits of {files} to {home} on the nodes that use them."
    if phase == "rollback":
        text = f"On the nodes, make {home} match {files} again, as the undo left the files."
    elif hop.is_upgrade:
        text += " Do it now: the new release reads them when it starts. Do not restart anything."
    yield Command(phase, comment(text))


def wait_for(hop: Hop, phase: Phase) -> Command:
    """Until every node is Ready, is not cordoned, and runs the release that the phase ends on."""
    old, new = hop.before.kubernetes, hop.after.kubernetes
    is_back = phase == "rollback"
    release, floats = (old, hop.followed_channel) if is_back else (new, hop.follows_channel)
    line = f"v{release.line}"
    wanted, pattern = release.text, f"{literally(release.text)}([-+].*)?$"
    if release.is_line or (floats and (is_back or old.line != new.line or old == new)):
        wanted, pattern = line, f"{literally(line)}[.]"
    elif floats:  # the minor alone would let the old release pass
        tens, ones = divmod(release.core.patch + 1, 10)
        later = f"{tens or ''}[{ones}-9]|[{tens + 1}-9][0-9]"
        wanted, pattern = f"{release} or later", f"({pattern}|{literally(line)}[.]({later})[+])"
    query = hop.connection.command("kubectl", "get nodes --no-headers")
    return Command(
        phase, awaiting(query, f" Ready .* {pattern}", f"every node to be Ready on {wanted}")
    )
