"""Parses the time stamps of access logs. Arrow's strptime has no time zones on Windows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core.arrays import Ints
from frayed.readers.log_fields import extract

_STAMP = (
    r"^(?P<day>\d\d?)/(?P<month>\w{3})/(?P<year>\d{4})[: ](?P<hour>\d\d):(?P<minute>\d\d):"
    r"(?P<second>\d\d)(?:\.\d+)?(?: (?P<sign>[+-])(?P<zone_hour>\d\d)(?P<zone_minute>\d\d))?$"
)
_ISO_STAMP = (
    r"^(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)[ T](?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:\.\d*)?)?"
    r"(?:Z| ?(?P<sign>[+-])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d))?$"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def parse_stamps(stamps: pa.Array) -> pa.Array:
    """The moments of 01/Mar/2024:23:00:00 +0100 or 2024-03-01 22:00:00 (UTC); else null."""
    common = _moments(stamps, _STAMP, _MONTHS)
    if not common.null_count:
        return common
    numbered = tuple(f"{month:02}" for month in range(1, 13))
    return pc.coalesce(common, _moments(stamps, _ISO_STAMP, numbered))


def _moments(stamps: pa.Array, pattern: str, month_names: tuple[str, ...]) -> pa.Array:
    fields = extract(stamps, pattern)

    def number(name: str) -> Ints:
        return pc.ascii_lpad(fields[name], 1, "0").cast(pa.int64()).fill_null(0).to_numpy()

    month = pc.index_in(pc.ascii_lower(fields["month"]), pa.array(month_names))
    month = month.fill_null(-1).to_numpy()
    months = ((number("year") - 1970) * 12 + month).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (number("day") - 1).astype("timedelta64[D]")
    hour, minute, second = map(number, ("hour", "minute", "second"))
    zone_hour, zone_minute = number("zone_hour"), number("zone_minute")
    is_real = (month >= 0) & (days.astype("datetime64[M]") == months)
    is_real &= (hour < 24) & (minute < 60) & (second <= 60)  # 60 is a leap second
    is_real &= (zone_hour < 24) & (zone_minute < 60)
    is_west = pc.equal(fields["sign"], "-").fill_null(False).to_numpy()
    zone = np.where(is_west, -1, 1) * (zone_hour * 60 + zone_minute)
    seconds = ((days.astype(np.int64) * 24 + hour) * 60 + minute - zone) * 60 + second
    return pa.array(seconds, pa.timestamp("s", "UTC"), mask=~is_real)
