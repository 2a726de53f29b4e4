"""Opening an IFC file or archive, and refusing at once what cannot be used."""

import codecs
import re
import tempfile
import textwrap
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import ifcopenshell

from ..errors import InputError

Entity: TypeAlias = Any  # an instance in an IfcOpenShell file

MOST_BYTES = 1 << 30  # of a file, and of the model unpacked from an archive
SCHEMAS = re.compile(rb"IFC2X3(_TC1)?|IFC4(X3)?(_(ADD|TC|RC)\d)*")
STATED_SCHEMA = re.compile(rb"(FILE_SCHEMA\s*\(\s*\(\s*')([^']*)'", re.IGNORECASE)
HEADER_BYTES = 1 << 16
BACKSLASH = re.compile(
    rb"\\(\\|S\\.|P[A-I]\\|[NF]\\|X\\[0-9A-Fa-f]{2}|X[24]\\[0-9A-Fa-f\r\n]*\\X0\\)?"
)  # and its escape


@dataclass
class IfcFile:
    name: str
    model: Any
    warnings: list[str]


def read_step(path: Path) -> bytes:
    """Return the STEP text of an .ifc or .ifczip file, having checked its size, header, schema and ending."""
    if not path.is_file():
        raise InputError(f"{path} is a folder, not an IFC file" if path.is_dir() else f"{path} does not exist")
    _check_size(path, path.stat().st_size, "is")
    with path.open("rb") as file:
        zipped = file.read(2) == b"PK"
    text = (_unpack(path) if zipped else path.read_bytes()).removeprefix(codecs.BOM_UTF8).lstrip()
    head = text[:HEADER_BYTES].upper()
    if not head:
        raise InputError(f"{path} is empty")
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path} is saved as UTF-16; save it as UTF-8, or export it again")
    if head.startswith(b"VERSION HTTPS://GIT-LFS"):
        raise InputError(f"{path} is a Git LFS pointer, not the model; run `git lfs pull`")
    if head.startswith(b"<?XML") and b"IFC" in head:
        raise InputError(f"{path} is ifcXML, which is not supported; export it as .ifc")
    if not head.startswith((b"ISO-10303-21", b"/*")) or b"ISO-10303-21" not in head:
        raise InputError(f"{path} is not an IFC file: it does not start with ISO-10303-21")
    if b"END-ISO-10303-21" not in text[-HEADER_BYTES:].upper():
        raise InputError(f"{path} is truncated: it does not end with END-ISO-10303-21")
    schema = STATED_SCHEMA.search(head)
    if not schema or not SCHEMAS.fullmatch(schema[2]):
        stated = f"the schema {schema[2][:40].decode(errors='replace')}" if schema else "no schema"
        raise InputError(f"{path} has {stated}; IFC2X3, IFC4 and IFC4X3 are supported")
    # The parser knows each schema by one name, whichever addendum or release candidate the file states.
    known = b"IFC4X3_ADD2" if schema[2].startswith(b"IFC4X3") else schema[2].partition(b"_")[0]
    return text if known == schema[2] else STATED_SCHEMA.sub(rb"\g<1>%s'" % known, text, count=1)


def _check_size(path: Path, size: int, verb: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{path} {verb} {size >> 20:,} MiB, past the limit of {MOST_BYTES >> 20:,} MiB")


def _unpack(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith(".ifc") and not member.filename.startswith("__MACOSX/")
            ]
            if len(members) != 1:
                raise InputError(f"{path} holds {len(members)} .ifc files, not one; unpack it and name the models")
            member = members[0]
            _check_size(path, member.file_size, "unpacks to")
            if member.flag_bits & 1:
                raise InputError(f"{path} is protected by a password; unpack it first")
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                method = "Deflate64" if member.compress_type == 9 else f"method {member.compress_type}"
                raise InputError(f"{path} is compressed with {method}, which is not supported; unpack it first")
            with archive.open(member) as file:
                return file.read(member.file_size + 1)  # the stated size may be a lie
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path} is a damaged or truncated zip archive: {error}") from None


def parse(name: str, text: bytes) -> IfcFile:
    log, text = ifcopenshell.ifcopenshell_wrapper.logger(), _escaped(text)
    log.output_format(log.FMT_INMEMORY)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        plain = Path(folder) / "model.ifc"
        plain.write_bytes(text)
        try:
            model, cause = ifcopenshell.open(plain, logger=log), None
        except (ifcopenshell.Error, RuntimeError) as error:
            model, cause = None, str(error).removesuffix(", check logs")
    faults = [entry.message for entry in log.log_messages() if entry.severity >= log.LOG_ERROR]
    if model is None:
        raise InputError(f"{name} cannot be read as IFC: {_located(faults[-1], text) if faults else cause}")
    said = f"Faults in {Path(name).name}, so some of it may be missing: {len(faults)}, the first being "
    return IfcFile(name, model, [said + _located(faults[0], text)] if faults else [])


def _located(message: str, text: bytes) -> str:
    """Return the parser's message on one short line, with a line number for its byte offset."""
    message = re.sub(r"at offset (\d+)", lambda at: "on line " + str(text.count(b"\n", 0, int(at[1])) + 1), message)
    return textwrap.shorten(message, 200)


def _escaped(text: bytes) -> bytes:
    """Spell raw UTF-8 letters and bare backslashes, which several exporters write, as the parser expects them."""

    def escape(run: re.Match[bytes]) -> bytes:
        letters = run[0].decode(errors="replace")
        return b"\\X4\\%s\\X0\\" % letters.encode("utf-32-be").hex().upper().encode()

    text = BACKSLASH.sub(lambda match: match[0] if match[1] else b"\\\\", text)
    return text if text.isascii() else re.sub(rb"[\x80-\xff]+", escape, text)


def label(entity: Entity, attribute: str) -> str | None:
    """Return a text attribute on one line, or None where it is absent, blank or no text."""
    value = getattr(entity, attribute, None)
    if not isinstance(value, str):
        return None
    value = re.sub("[\x80-\x9f]", "\ufffd", value)  # a letter of some code page that the file does not name
    return " ".join(re.sub("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", value).split()) or None
