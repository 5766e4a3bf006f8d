"""The shell scripts that search a cluster's Ingresses, and that request their routes."""

import re
import shlex
from collections.abc import Iterable

from migrations.ingress.controller import Nginx
from migrations.ingress.ingresses import IngressPath

_MOST_ROUTES = 40
"""The cluster lists the rest."""
_PLAIN_ROUTE = re.compile(r"[a-z0-9*][a-z0-9.-]* /[\w./~-]*", re.ASCII)
_ROUTES = (
    '{{range .items}}{{range .spec.rules}}{{$host := or .host "no-host.invalid"}}{{with .http}}'
    '{{range .paths}}{{$host}} {{or .path "/"}}{{"\\n"}}{{end}}{{end}}{{end}}{{end}}'
)
_ANNOTATIONS = (
    "{{range .items}}{{$it := .}}{{range $name, $_ := .metadata.annotations}}"
    '{{or $it.spec.ingressClassName "-"}} {{$it.metadata.namespace}}/{{$it.metadata.name}} '
    '{{$name}}{{"\\n"}}{{end}}{{end}}'
)
_ANSWER = "%{http_code} certificate=%{ssl_verify_result} %{redirect_url}"

_SEARCH = r"""(found=$({listing} \
    --output go-template='{template}') &&
  ! echo "$found" | grep -E '^({classes}) .* {prefix}({names})$')"""

_ASKING = r"""routes=$({listing} \
    --output go-template='{template}') || exit
  routes=$(printf '%s\n' "$routes"{known} |
    sed -e 's/^[*]/any/' -e 's/[][()*+?^$|\\].*//' | grep ' /' | sort -u)
  [ -n "$routes" ] || {{ echo 'FAILED: there is no route to test'; exit 1; }}
  ask() {{ echo "$routes" | while read -r host route; do for scheme in http https; do
    echo "$scheme://$host$route $(curl --silent --insecure --globoff --max-time 15 "$@" \
      --output /dev/null --write-out '{answer}' \
      "$scheme://$host$route" | sed -e 's/?.*//' -e 's|/$||' -e 's/^308/301/')"
  done; done; }}"""

_COMPARISON = r"""({asking}
  {old} 18080:{http} 18443:{https} >/dev/null & old=$!
  {new} 28080:8000 28443:8443 >/dev/null & new=$!
  answers=$(mktemp); trap 'kill $old $new; rm "$answers"' EXIT; sleep "${{WAIT:-5}}"
  {ask} --connect-to :80:127.0.0.1:18080 --connect-to :443:127.0.0.1:18443 > "$answers"
  grep -qv ' 000 ' "$answers" || {{ echo 'FAILED: ingress-nginx did not answer'; exit 1; }}
  {ask} --connect-to :80:127.0.0.1:28080 --connect-to :443:127.0.0.1:28443 |
    diff "$answers" -)"""


def search(listing: str, nginx: Nginx) -> str:
    """Prints the annotations that are blockers whatever their value, and then fails."""
    lost = (each for each in nginx.facts.lost if each.severity == "blocker" and not each.values)
    names = [name for each in lost for name in each.names if "snippet" not in name]
    classes = [re.sub(r"[^\w-]", ".", each) for each in nginx.class_names]
    return _SEARCH.format(
        listing=listing,
        template=_ANNOTATIONS,
        classes="|".join(["-", *classes]),
        prefix=nginx.facts.prefix.replace(".", "[.]"),
        names="|".join([*names, "[a-z]*-snippet"]),
    )


def asking(listing: str, paths: Iterable[IngressPath]) -> str:
    """Defines `ask`, which prints the answer to each route. Its arguments go to curl."""
    routes = dict.fromkeys(f"{each.host} {each.path or '/'}" for each in paths)
    plain = [shlex.quote(each) for each in routes if _PLAIN_ROUTE.fullmatch(each)]
    known = "".join(f" \\\n    {each}" for each in plain[:_MOST_ROUTES])
    return _ASKING.format(listing=listing, template=_ROUTES, known=known, answer=_ANSWER)


def comparison(asking: str, old: str, new: str, nginx: Nginx) -> str:
    """`old` and `new` are the commands that forward ports, without those ports."""

    def port(scheme: str, usual: str) -> str:
        own = nginx.at("controller.containerPort")[scheme].text
        return own if own.isdecimal() else usual

    ask = f"ask{' --haproxy-protocol' * nginx.is_on('use-proxy-protocol')} --noproxy '*'"
    http, https = port("http", "80"), port("https", "443")
    return _COMPARISON.format(asking=asking, old=old, new=new, http=http, https=https, ask=ask)
