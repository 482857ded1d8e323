"""A folder of the Cthangover engine's JSON files, each `{"Kind": ..., "Items": [...]}`, read as one layer.

`folder` gathers the entries and `patches` changes them. `sheets`, `actions` and `characters` put them into a ruleset's
terms. `fitting` then takes back whatever a file that extends the pack has left without a footing.
"""

from rpglab.schema.readers.packs.fitting import fitted_pack
from rpglab.schema.readers.packs.reading import read_pack

__all__ = ["fitted_pack", "read_pack"]
