"""The tables that generated rooms are drawn from: furniture, things, and where things tend to be."""

from typing import NamedTuple


class Kind(NamedTuple):
    """`places` are the kinds of receptacle that accept it, the likeliest first."""

    places: tuple[str, ...]
    traits: frozenset[str]


class Layout(NamedTuple):
    """`furniture` gives the least and the most of each kind; `lamp_stands` are where a lamp can be."""

    furniture: dict[str, tuple[int, int]]
    things: dict[str, Kind]
    lamp_stands: tuple[str, ...] = ()


def _kind(places: str, traits: str = "") -> Kind:
    return Kind(tuple(places.split()), frozenset({"pickupable", *traits.split()}))


LAMP = "desklamp"
OPENABLE = frozenset({"cabinet", "drawer", "fridge", "microwave", "safe"})

_KITCHEN = Layout(
    {
        **dict.fromkeys(("fridge", "microwave", "sinkbasin", "diningtable", "garbagecan", "coffeemachine"), (1, 1)),
        **{"cabinet": (4, 8), "drawer": (2, 5), "countertop": (1, 3), "shelf": (1, 1), "stoveburner": (2, 2)},
    },
    {
        "apple": _kind("diningtable countertop fridge garbagecan", "cleanable heatable coolable sliceable"),
        "bowl": _kind("cabinet shelf diningtable countertop", "cleanable coolable"),
        "bread": _kind("countertop diningtable fridge", "heatable coolable sliceable"),
        "egg": _kind("fridge countertop sinkbasin garbagecan", "cleanable heatable coolable"),
        "knife": _kind("drawer countertop diningtable sinkbasin", "cleanable"),
        "mug": _kind("coffeemachine shelf cabinet countertop", "cleanable heatable coolable"),
        "pan": _kind("stoveburner countertop cabinet diningtable", "cleanable coolable"),
        "plate": _kind("cabinet diningtable shelf countertop", "cleanable heatable coolable"),
        "saltshaker": _kind("shelf countertop cabinet drawer"),
        "spoon": _kind("drawer sinkbasin diningtable countertop", "cleanable"),
        "tomato": _kind("fridge countertop diningtable microwave", "cleanable heatable coolable sliceable"),
    },
)

_LIVING = Layout(
    {
        **dict.fromkeys(("sofa", "coffeetable", "tvstand", "garbagecan"), (1, 1)),
        **{"armchair": (1, 2), "sidetable": (1, 3), "shelf": (2, 5), "drawer": (3, 6), "cabinet": (1, 4)},
    },
    {
        "book": _kind("shelf coffeetable sofa cabinet"),
        "creditcard": _kind("drawer sidetable coffeetable armchair"),
        "keychain": _kind("sidetable drawer armchair shelf"),
        "laptop": _kind("coffeetable sofa armchair"),
        "newspaper": _kind("sofa coffeetable garbagecan drawer"),
        "pillow": _kind("sofa armchair cabinet"),
        "remotecontrol": _kind("tvstand sofa coffeetable armchair"),
        "vase": _kind("shelf sidetable cabinet tvstand"),
        "watch": _kind("sidetable drawer shelf coffeetable"),
    },
    ("sidetable", "tvstand"),
)

_BEDROOM = Layout(
    {
        **dict.fromkeys(("bed", "dresser", "garbagecan", "safe"), (1, 1)),
        **{"desk": (1, 2), "sidetable": (1, 2), "shelf": (2, 6), "drawer": (4, 8), "cabinet": (1, 2)},
    },
    {
        "alarmclock": _kind("sidetable dresser desk shelf"),
        "book": _kind("bed desk shelf drawer"),
        "cd": _kind("shelf drawer safe garbagecan"),
        "cellphone": _kind("bed sidetable desk drawer"),
        "keychain": _kind("dresser drawer safe sidetable"),
        "laptop": _kind("desk bed dresser"),
        "mug": _kind("desk sidetable shelf cabinet"),
        "pencil": _kind("desk drawer shelf garbagecan"),
        "pillow": _kind("bed cabinet dresser"),
    },
    ("desk", "sidetable", "dresser"),
)

_BATHROOM = Layout(
    {
        **dict.fromkeys(("toilet", "bathtubbasin", "countertop", "garbagecan", "towelholder"), (1, 1)),
        **{"sinkbasin": (1, 2), "cabinet": (3, 6), "drawer": (2, 5), "shelf": (1, 3)},
    },
    {
        "candle": _kind("shelf countertop toilet cabinet"),
        "cloth": _kind("bathtubbasin countertop drawer cabinet", "cleanable"),
        "soapbar": _kind("countertop sinkbasin bathtubbasin shelf", "cleanable"),
        "soapbottle": _kind("countertop toilet cabinet garbagecan"),
        "sponge": _kind("sinkbasin bathtubbasin drawer shelf", "cleanable"),
        "spraybottle": _kind("cabinet toilet shelf garbagecan"),
        "toiletpaper": _kind("toilet cabinet drawer garbagecan"),
        "towel": _kind("towelholder shelf bathtubbasin"),
    },
)

LAYOUTS = {"kitchen": _KITCHEN, "living": _LIVING, "bedroom": _BEDROOM, "bathroom": _BATHROOM}
