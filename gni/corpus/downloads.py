"""The cache: downloading files, checking them against their checksums, and unpacking archives."""

import logging
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from ifc2sheets.arguments import AnyPath
from ifc2sheets.errors import InputError
from ifc2sheets.progress import Progress

from .manifest import ModelFile, Place
from .names import folder_name, is_model

MOST_DOWNLOADED = 32 << 30
MOST_UNPACKED = 1 << 30  # of one model; the build takes no more
CHUNK = 1 << 16
PATIENCE_S = 60


class _Meter:
    """What pooch takes for a progress bar."""

    def __init__(self, name: str, size: int | None, progress: Progress) -> None:
        self.total, self._done, self._name, self._size, self._progress = 0, 0, name, size, progress

    def update(self, amount: int) -> None:
        self._done += amount
        most = self._size or MOST_DOWNLOADED
        if self.total > most or self._done > 2 * most + (64 << 20):  # pooch counts a short chunk as a whole one
            cause = "that the manifest gives" if self._size else "that a download may have"
            raise InputError(f"{self._name} is larger than the {most:,} bytes {cause}")
        total = -(-(self.total or self._size or 0) // 1_000_000)
        self._progress(f"Downloading {self._name}, MB", min(self._done // 1_000_000, total), total)

    def reset(self) -> None:
        self._done = 0

    close = reset


class Cache:
    """Each file is kept under its checksum, so manifests that list the same file share it."""

    def __init__(self, folder: AnyPath | None, base: Path, progress: Progress) -> None:
        self._chosen, self._base, self._progress = folder or os.environ.get("IFC2SHEETS_CACHE"), base, progress

    @property
    def folder(self) -> Path:
        import pooch

        return Path(self._chosen or pooch.os_cache("ifc2sheets")).expanduser().absolute()

    def local(self, place: Place) -> Path:
        path = self._base / Path(str(place.path).replace("\\", "/")).expanduser()
        if not path.is_file():
            raise InputError(f"{path} does not exist" if not path.exists() else f"{path} is not a file")
        return path

    def fetch(self, place: Place) -> Path:
        """Return the file, checked against its checksum. Raises InputError if it cannot be had."""
        if place.url:
            return self._download(place)
        path = self.local(place)
        if place.checksum:
            import pooch

            algorithm, _, digits = place.checksum.partition(":")
            if pooch.file_hash(str(path), algorithm) != digits:
                raise InputError(f"{path} does not match its checksum in the manifest")
        return path

    def _download(self, place: Place) -> Path:
        import pooch
        from requests import RequestException

        is_model_file = isinstance(place, ModelFile)
        name = place.file_name if isinstance(place, ModelFile) else folder_name(place.base_name)
        member = place.member if isinstance(place, ModelFile) else None
        meter = _Meter(name, place.size, self._progress)
        get = pooch.HTTPDownloader(meter, CHUNK, timeout=PATIENCE_S)

        def download(url: str, output: str, owner: Any) -> None:
            meter.reset()
            if member is None:
                return get(url, output, owner)  # type: ignore[no-any-return]
            with tempfile.TemporaryDirectory(dir=Path(output).parent) as folder:
                get(url, Path(folder, "archive"), owner)
                with _opened(Path(folder, "archive"), str(place.address)) as archive:
                    _extract(archive, member, Path(output))

        folder = self.folder / ("models" if is_model_file else "archives") / str(place.checksum).replace(":", "-")[:48]
        store = pooch.Pooch(folder, "", {name: place.checksum}, {name: place.url}, retry_if_failed=1)
        try:
            with quiet(pooch.get_logger()):  # it would print addresses with their queries
                return Path(store.fetch(name, downloader=download))
        except RequestException as error:  # its own message holds the query
            response = error.response
            cause = "the server could not be reached, or broke off"
            cause = cause if response is None else f"HTTP {response.status_code} {response.reason}"
            raise InputError(f"{place.address} could not be downloaded: {cause}") from None
        except ValueError:
            raise InputError(f"What {place.address} sent does not match its checksum in the manifest") from None

    def unpack(self, path: Path, member: zipfile.ZipInfo) -> Path:
        """Return one model of an archive as a file."""
        name = folder_name(member_path(member).name)
        target = self.folder / "unpacked" / f"{member.CRC:08x}-{member.file_size}" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.is_file() or _crc(target) != member.CRC:
            with _opened(path, str(path)) as archive, tempfile.TemporaryDirectory(dir=target.parent) as folder:
                _extract(archive, member.filename, Path(folder, name))
                Path(folder, name).replace(target)
        return target


def member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))


def models_in(path: Path) -> dict[PurePosixPath, zipfile.ZipInfo]:
    with _opened(path, str(path)) as archive:
        members = {member_path(one): one for one in archive.infolist() if not one.is_dir()}
    if not (models := {name: member for name, member in members.items() if is_model(name)}):
        raise InputError(f"{path} holds no .ifc or .ifczip file")
    return models


@contextmanager
def _opened(path: Path, name: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{name} is not a zip archive, or is damaged: {error}") from None
    except RuntimeError:
        raise InputError(f"{name} has a password or an unsupported compression; unpack it first") from None


def _extract(archive: zipfile.ZipFile, member: str, target: Path) -> None:
    if member not in archive.NameToInfo:
        raise InputError(f"The archive holds no {member}")
    if (size := archive.getinfo(member).file_size) > MOST_UNPACKED:  # zipfile reads no further than this
        raise InputError(f"{member} unpacks to {size >> 20:,} MiB, past the limit of {MOST_UNPACKED >> 20:,} MiB")
    with archive.open(member) as packed, target.open("wb") as file:
        shutil.copyfileobj(packed, file)


def _crc(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            crc = zlib.crc32(chunk, crc)
    return crc


@contextmanager
def quiet(logger: logging.Logger) -> Iterator[None]:
    """Keep a library from printing across the progress bar."""
    was, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was
