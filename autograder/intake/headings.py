"""Which columns of a table say who a row is about."""

import re
from unicodedata import category, normalize

Row = list[str]

# As `squash` leaves them, in English, Dutch, French, German and Spanish. The first is preferred.
_HEADINGS = {
    "student": "student etudiant estudiante",
    "name": "fullname studentname name displayname sortablename volledigenaam naam nomcomplet nom "
    "vollstandigername nombrecompleto",
    "first": "firstname givenname first forename voornaam prenom vorname nombre",
    "last": "lastname surname familyname last achternaam familienaam nomdefamille nachname "
    "apellidos apellido",
    "email": "email emailaddress mail studentemail emailadres adressedecourriel courriel "
    "adresseemail emailadresse direcciondecorreo correo correoelectronico",
    "username": "username sisloginid loginid login netid user gebruikersnaam nomdutilisateur "
    "benutzername anmeldename nombredeusuario",
    "sid": "sisuserid orgdefinedid sid studentid studentnumber studentno idnumber sisid "
    "matriculationnumber studentnummer studentennummer idnummer numeroetudiant "
    "numerodidentification matrikelnummer numerodeid",
    "id": "id userid identifier",
    "section": "section",
    "team": "team teamname group groupname groep groupe equipe gruppe grupo equipo",
    "time": "submittedat submitted submissiontime submissiondate datesubmitted handedin handedinat "
    "time timestamp ingediend ingeleverd remisle abgegeben abgabezeit entregado",
}
_MEANINGS = {
    heading: (role, rank)
    for role, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split())
}
_STATUS = ("status", "statut", "estado")
PARTICIPANT = re.compile(r"(\D{3,40}?)\s*([1-9]\d*)")
"""Moodle's "Participant 123", in any language."""


def squash(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    kept = (c for c in normalize("NFKD", text.casefold()) if not "\u0300" <= c <= "\u036f")
    return "".join(c for c in kept if category(c)[0] in "LMN")


def find_roles(header: Row, rows: list[Row]) -> dict[str, int]:
    known = ((_MEANINGS.get(squash(cell[:50])), column) for column, cell in enumerate(header))
    ranked = sorted(((meaning, column) for meaning, column in known if meaning), reverse=True)
    roles = {role: column for (role, _), column in ranked}
    if roles.pop("section", None) and "id" in roles and roles.keys() & {"student", "last"}:
        roles["canvas"] = roles["id"]
    return _moodle_roles(header, rows) | roles


def _moodle_roles(header: Row, rows: list[Row]) -> dict[str, int]:
    """Moodle translates its worksheet's headings, so in other languages it is known by its shape:
    a participant in the first column, and after the grade the same maximum in every row."""
    columns = {squash(cell[:50]): column for column, cell in enumerate(header) if cell.strip()}
    if "identifier" in columns and "grade" in columns:
        english = {"moodle": "identifier", "grade": "grade", "maximum": "maximumgrade"}
        english |= {"time": "lastmodifiedsubmission", "status": "status"}
        roles = {role: columns[heading] for role, heading in english.items() if heading in columns}
        return roles if _participants(rows, roles["moodle"]) else {}
    first = min(columns.values(), default=0)
    if len(columns) < 7 or _participants([header], first):
        return {}
    # Under anonymous marking there are no names, and the status comes second.
    is_anonymous = squash(header[first + 1]) in _STATUS
    roles = {"moodle": first} | ({} if is_anonymous else {"name": first + 1})
    for heading in columns.keys() & _STATUS:
        roles["status"] = columns[heading]
    participants = _participants(rows, first)
    for column in reversed(range(first + 3, len(header) - 2)):
        cells = {"".join(row[column : column + 1]).strip() for row in participants}
        if len(cells) == 1 and re.fullmatch(r"\d[\d.,]*", cells.pop()):
            return roles | {"grade": column - 1, "maximum": column, "time": column + 2}
    return {}


def _participants(rows: list[Row], column: int) -> list[Row]:
    return [row for row in rows if len(row) > column and PARTICIPANT.fullmatch(row[column].strip())]
