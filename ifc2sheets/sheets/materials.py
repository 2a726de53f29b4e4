"""Telling a material's kind from its name, in English, German, French, Dutch, Spanish, Italian, Nordic and Russian."""

import functools
import re
import unicodedata

# The first match decides, so "Metal - Stud Layer" is framing and "Concrete Masonry Units" is block.
_WORDS = {
    "air": r"\bair\b|cavity|luft|\bspouw\b|\blucht|camara de aire|intercapedine",
    "flooring": r"flooring|carpet|parquet|parkett|teppich|linoleum|bodenbelag|moquette",
    "insulation": r"insul|d.{0,2}mm(ung|stoff|platte)|isol(?!ierv|iergl)|aisla|\bwool|wolle\b|\blaine\b"
    r"|\b(eps|xps|pir)\b|polystyr|styropor",
    "framing": r"\bstuds?\b|furring|st.nderw|ossature|\bframing",
    "plaster": r"plaster|gyps|gips|drywall|putz|stucco|\brender\b|platre|enduit|pleister|\bstuc|yeso|enlucido|intonaco"
    r"|cartongesso|\bpuss?\b",
    "glass": r"\bglass?\b|glazing|verglas|\bverre\b|vitrage|vidrio|vetro",
    "shingle": r"shingle|schindel|bardeau|\bslates?\b|schiefer|ardoise|pizarra|\bleien\b",
    "tile": r"\btiles?\b|\btiling|dachziegel|dachstein|fliese|tuile|carrelage|dakpan|\btejas?\b|tegol|takstein|takpann",
    "siding": r"siding|clapboard|weatherboard|shiplap|bardage|holz(ver)?schalung|stulpschal|rabatdel|kledning",
    "block": r"masonry unit|\bcmu\b|\bblock|kalksand|sand ?lime|kalkzand|porenbeton|gasbeton|ytong|parpaing"
    r"|bloque|blocco",
    "brick": r"brick|ziegel|klinker|backstein|brique|baksteen|metselwerk|ladrillo|matton|laterizi|\btegl|mursten",
    "concrete": r"concrete|beton|hormigon|concreto|calcestruzzo|screed|estrich|\bchape\b|dekvloer",
    "masonry": r"masonry|mauerwerk|\bmw\b|maconnerie|mamposteria|muratura|murverk",
    "stone": r"stone|naturstein|sandstein|kalkstein|granit|marble|marmor|\bpierre|piedra|pietra|natuursteen",
    "timber": r"wood|timber|lumber|\b(oak|pine|osb|clt|fir|cedar|larch)\b|glulam|holz|kiefer|fichte|eiche|\bbois\b|hout"
    r"|madera|legno|\b(tre|trae?)\b",
    "metal": r"metal|steel|alumin|\bzin[ck]|copper|\biron\b|stahl|kupfer|blech|acier|staal|acero|acciaio|\bstal\b"
    r"|standing seam",
    "earth": r"\bearth\b|\bsoil\b|gravel|erdreich|\bkies\b|schotter|gravier|\bgrind\b|\bgrava\b",
    "paint": r"paint|anstrich|\bfarbe\b|peinture|\bverf\b|pintura|vernice",
}
# Stems, without the marks on й and ё, which are dropped like accents.
_RUSSIAN = {
    "air": "воздуш|воздух",
    "flooring": "паркет|линолеум|ламинат|ковролин",
    "insulation": r"утеплит|(тепло|звуко)изол|\bват[аы]\b|минват|стекловат|минераловат|пенопл|пенополи|полистирол\b",
    "framing": "каркас|обрешет",
    "plaster": r"штукатур|гипс|\bгкл\b|шпа[кт]л",
    "glass": r"стекл[оа]\b|стеклопакет|остеклен",
    "shingle": r"гонт|сланец|(гибкая|битумная) черепиц",
    "tile": "черепиц|плитк|кафел|керамогранит",
    "siding": "саидинг|вагонк",
    "block": r"блок|(газо|пено)(бетон|силикат)|ячеист",
    "brick": "кирпич|клинкер",
    "concrete": r"бетон|стяжк|\bж ?/?б\b",
    "masonry": "кладк",
    "stone": r"\bкам(ен|н)|гранит|мрамор|известняк|песчаник",
    "timber": r"дерев|древес|\bбрус(?!чат)|бревн|доск|фанер|\bсосн|\bдуб\b|лиственниц",
    "metal": r"металл|\bстал[ьи]|алюмин|цинк|\bмед[ьн]|чугун|профнастил|профлист",
    "earth": r"\bгрунт\b|\bземля|щебень|грави|\bпесок",
    "paint": "краск",
}
_KINDS = {kind: re.compile(f"{words}|{_RUSSIAN[kind]}") for kind, words in _WORDS.items()}
MATERIAL_KINDS = tuple(_KINDS)
PLAIN = "plain"  # the kind of a material whose name tells nothing
_LEGEND_NAMES = {PLAIN: "Other structure", "air": "Air space", "block": "Blockwork", "framing": "Stud framing"}
_DECKING = re.compile(r"sheathing|plywood|subfloor|\bosb\b|screed|estrich|\bchape\b|dekvloer", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"default|generic|unnamed|undefined|unknown|standard|vorgabe|by category|по умолчанию|по категории"
    r"|^\W*(none|solid|leer|material\W*\d*)?\W*$",
    re.IGNORECASE,
)
# What a library of materials adds to a name: a maker in brackets, a code, a class to file it under, its look on screen.
_CLUTTER = re.compile(
    r"\(.*?\)|\[.*?\]|(?<!\S)(?!C\d+/\d+)[^\s,]*\d{2}[^\s,]*|\s\d$|\b(material|layer)\b", re.IGNORECASE
)
_LIBRARY_CLASS = re.compile(r"masonry|mw|misc\b.*|site|finishes|belag|.* / .*", re.IGNORECASE)
_LOOK = re.compile(r"\s+(dark |light )?(gr[ae]y|white|black)$", re.IGNORECASE)
# What lies on top of a floor, by the kinds of its material. Sheets and joists are no finish.
_FLOORS = {"tile": "floor_tiles", "stone": "paving", "brick": "paving", "timber": "floor_boards"}
_BOARDS = re.compile(r"parquet|parkett|паркет|laminat|ламинат|floor ?board|diele|^deck(ing)?$|wood", re.IGNORECASE)
_NO_FINISH = re.compile(
    r"lumber|joist|\bclt\b|glulam|struct|bauholz|brett(schicht|sperr)|balken|ceiling|carpet|vinyl|roof|dach",
    re.IGNORECASE,
)
_PAVING = re.compile(r"\bpav(ing|ers?|ement)\b|pflaster|брусчат", re.IGNORECASE)
FLOOR_KINDS = ("floor_boards", "floor_tiles", "paving")


@functools.lru_cache(4096)
def material_kind(name: str) -> str:
    """Return one of MATERIAL_KINDS, or PLAIN."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced.casefold()))
    words = re.sub(r"[-_\d]+", " ", unaccented)
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(words)), PLAIN)


def is_decking(name: str) -> bool:
    """Tell whether a material is a boarding or a screed, which lies on top of a floor's structure."""
    return bool(_DECKING.search(name))


def is_placeholder(name: str) -> bool:
    """Tell whether a name is only what an exporter writes where the author chose no material."""
    return bool(_PLACEHOLDER.search(name))


def legend_name(kind: str) -> str:
    """Return what a legend calls a kind of material."""
    return _LEGEND_NAMES.get(kind, kind.replace("_", " ").capitalize())


@functools.lru_cache(4096)
def floor_kind(name: str) -> str | None:
    """Return the one of FLOOR_KINDS that a floor of this material shows, if any."""
    kind = material_kind(name)
    if is_decking(name) or _NO_FINISH.search(name):
        return None
    if _PAVING.search(name):
        return "paving"
    return "floor_boards" if kind in ("flooring", PLAIN) and _BOARDS.search(name) else _FLOORS.get(kind)


@functools.lru_cache(4096)
def material_title(name: str) -> str:
    """Return a material's name as a drafter writes it: "Wood - Sheathing - plywood" is "plywood"."""
    spaced = " ".join(name.replace("_", " ").split())
    pieces = [" ".join(_LOOK.sub("", each).split()) for each in re.split(r" - |[,:] ", _CLUTTER.sub("", spaced))]
    pieces, kind = [each for each in pieces if any(map(str.isalpha, each))], material_kind(name)
    if not pieces:
        return spaced
    first, *others = pieces
    named = [each for each in others if material_kind(each) == kind != PLAIN]
    if named and material_kind(first) == kind and not re.match(r"[a-z]+ ", named[-1]):  # that would be an adjective
        return named[-1]
    if others and _LIBRARY_CLASS.fullmatch(first):
        return (named or others)[-1]
    return (
        f"{first}{' ' if others[0] in named and material_kind(first) not in (kind, PLAIN) else ', '}{others[0]}"
        if others
        else first
    )
