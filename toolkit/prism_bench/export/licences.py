"""Names a licence as the Hugging Face Hub does, which refuses a card whose licence it does not list."""

import re

from prism_bench.export.options import is_address

# From https://huggingface.co/docs/hub/repositories-licenses, without those that are only for model weights.
_LISTED = """
    afl-3.0 agpl-3.0 apache-2.0 artistic-2.0 bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc cc0-1.0
    cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0
    cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cdla-permissive-1.0
    cdla-permissive-2.0 cdla-sharing-1.0 ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 gfdl gpl gpl-2.0 gpl-3.0 isc lgpl
    lgpl-2.1 lgpl-3.0 lgpl-lr lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openrail osl-3.0 pddl postgresql
    unknown unlicense wtfpl zlib
"""
_LISTED_WITHOUT_VERSION = re.compile(r"(odbl|odc-by|pddl|c-uda|gfdl)-\d.*")


def licence_fields(licence: str | None) -> dict[str, str]:
    """Return the keys of a card's front matter for an SPDX id, a name or an address."""
    if licence is None:
        return {}
    if is_address(licence):
        return {"license": "other", "license_name": "custom", "license_link": licence}
    name = re.sub(r"[^a-z0-9.]+", "-", licence.lower()).strip("-")
    listed = _LISTED_WITHOUT_VERSION.sub(r"\1", re.sub(r"-(?:only|or-later)$", "", name))
    return {"license": listed} if listed in _LISTED.split() else {"license": "other", "license_name": name or "custom"}
