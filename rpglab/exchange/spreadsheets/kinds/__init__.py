"""The kinds of table that can be imported. Each has a file, which says what its columns mean and writes it."""

from rpglab.exchange.spreadsheets.kinds.class_lists import CLASS_LIST
from rpglab.exchange.spreadsheets.kinds.class_tables import CLASS_TABLE
from rpglab.exchange.spreadsheets.kinds.decks import DECK
from rpglab.exchange.spreadsheets.kinds.enemies import ENEMIES
from rpglab.exchange.spreadsheets.kinds.experience import EXPERIENCE
from rpglab.exchange.spreadsheets.kinds.items import ITEMS
from rpglab.exchange.spreadsheets.kinds.moves import MOVES
from rpglab.exchange.spreadsheets.kinds.rosters import ROSTER

KINDS = {
    "class_table": CLASS_TABLE,
    "class_list": CLASS_LIST,
    "enemies": ENEMIES,
    "deck": DECK,
    "items": ITEMS,
    "moves": MOVES,
    "experience": EXPERIENCE,
    "roster": ROSTER,
}
