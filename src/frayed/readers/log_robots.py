"""Tells the requests of crawlers, health checks and feed pollers from those of people."""

import json
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Ints, Mask, Places
from frayed.readers.log_fields import matches

_ROBOT_LIST = "crawleruseragents/crawler-user-agents.json"
_POLLERS = (
    r"(?i)health.?check|kube-probe|googlehc|envoy/hc|load.?balancer|traffic.?manager|alwayson"
    r"|edge.health|uptime|check_http|nagios|zabbix|^monit/|prometheus|blackbox.exporter"
    r"|internal.dummy|rss|feed|liferea|newsboat|newsbeuter|netnewswire|akregator|miniflux"
    r"|simplepie|inoreader|newsblur|reeder|pubsub"
)
_POLLED = (
    r"(?i)/(?:healthz|livez|readyz|_health|health[-_]?check|(?:rss|atom|feed)\.xml)/?$"
    r"|\.(?:rss|atom)$"
)
# A site can have pages of these names, so they count only if no browser asks for them.
_OFTEN_POLLED = r"(?i)/(?:health|ping|status|ready|live|up|metrics|feeds?|rss|atom)/?$"
_BROWSER = r"^(?:Mozilla|Opera)"


def are_robots(
    visitors: Ints, agents: Places, agent_names: pa.Array, targets: Places, paths: pa.Array
) -> Mask:
    """For each request, given its visitor and its places among the agents and the paths."""
    is_named = np.append(_are_known(agent_names), False)[agents]
    is_program = np.append(~matches(agent_names, _BROWSER + "|^-$"), False)[agents]
    polls = matches(paths, _POLLED)[targets] | (matches(paths, _OFTEN_POLLED)[targets] & is_program)
    asks_for_rules = matches(paths, r"^/robots\.txt$")[targets]
    return is_named | polls | np.isin(visitors, visitors[asks_for_rules])


def _are_known(agents: pa.Array) -> Mask:
    if len(agents) == 0:
        return np.zeros(0, bool)
    # The package's own import decodes its list by the locale, and so can fail.
    listing = distribution("crawler-user-agents").locate_file(_ROBOT_LIST)
    known = [robot["pattern"] for robot in json.loads(Path(str(listing)).read_bytes())]
    # In groups, as one expression of them all is too large to be matched quickly.
    groups = ["|".join(known[start : start + 100]) for start in range(0, len(known), 100)]
    return np.any([matches(agents, group) for group in [*groups, _POLLERS]], axis=0)
