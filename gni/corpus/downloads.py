"""The cache: downloading files, checking them against their checksums, and unpacking archives."""

import math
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
from ifc2sheets.folders.exclusive import naming_full_disk
from ifc2sheets.runtime.cluster import silenced
from ifc2sheets.runtime.progress import Progress

from .manifest import FileLocation, ModelFile
from .names import folder_name, is_model

MAX_DOWNLOAD_BYTES = 32 << 30  # far above the largest open data set of models
MAX_UNPACKED_BYTES = 1 << 30  # the build reads no larger model
CHUNK_BYTES = 1 << 16
DOWNLOAD_TIMEOUT_S = 60  # how long a server may send nothing
CHECKSUM_LETTERS_IN_PATH = 48  # enough to tell files apart, and short enough for paths on Windows
BYTES_PER_MB = 1_000_000
# pooch counts a short chunk as a whole one, so its count of bytes can be well above the true size.
OVERCOUNT_FACTOR, OVERCOUNT_BYTES = 2, 64 << 20


class _DownloadMeter:
    """A progress bar, as pooch expects one, that also stops a download which is too large."""

    def __init__(self, name: str, stated_size: int | None, progress: Progress) -> None:
        self._name, self._stated_size, self._progress = name, stated_size, progress
        self._received = 0
        self.total = 0  # pooch sets this to the size that the server announces

    def update(self, amount: int) -> None:
        self._received += amount
        limit = self._stated_size or MAX_DOWNLOAD_BYTES
        if self.total > limit or self._received > OVERCOUNT_FACTOR * limit + OVERCOUNT_BYTES:
            cause = "that the manifest gives" if self._stated_size else "that a download may have"
            raise InputError(f"{self._name} is larger than the {limit:,} bytes {cause}")
        total_mb = math.ceil((self.total or self._stated_size or 0) / BYTES_PER_MB)
        self._progress(f"Downloading {self._name}, MB", min(self._received // BYTES_PER_MB, total_mb), total_mb)

    def reset(self) -> None:
        self._received = 0

    close = reset


class ModelCache:
    """Finds, downloads and unpacks models. Each file is kept under its checksum, so manifests can share it.

    `base` is the folder from which a manifest's relative paths start.
    """

    def __init__(self, folder: AnyPath | None, base: Path, progress: Progress) -> None:
        self._chosen_folder = folder or os.environ.get("IFC2SHEETS_CACHE")
        self.base, self._progress = base, progress

    @property
    def folder(self) -> Path:
        import pooch

        return Path(self._chosen_folder or pooch.os_cache("ifc2sheets")).expanduser().absolute()

    def local(self, location: FileLocation) -> Path:
        """Return the file at a location that has a path. Raises InputError if it is not there."""
        path = self.base / Path(str(location.path).replace("\\", "/")).expanduser()
        if not path.is_file():
            raise InputError(f"{path} does not exist" if not path.exists() else f"{path} is not a file")
        return path

    def fetch(self, location: FileLocation) -> Path:
        """Return the file, checked against its checksum. Raises InputError if it cannot be had."""
        if location.url:
            return self._download(location)
        path = self.local(location)
        if location.checksum:
            import pooch

            algorithm, _, digits = location.checksum.partition(":")
            if pooch.file_hash(str(path), algorithm) != digits:
                raise InputError(f"{path} does not match its checksum in the manifest")
        return path

    def _download(self, location: FileLocation) -> Path:
        import pooch
        from requests import RequestException

        is_model_file = isinstance(location, ModelFile)
        name = location.file_name if isinstance(location, ModelFile) else folder_name(location.base_name)
        member = location.member if isinstance(location, ModelFile) else None
        meter = _DownloadMeter(name, location.size, self._progress)
        http_get = pooch.HTTPDownloader(meter, CHUNK_BYTES, timeout=DOWNLOAD_TIMEOUT_S)

        def download(url: str, output: str, owner: Any) -> None:
            meter.reset()
            if member is None:
                return http_get(url, output, owner)  # type: ignore[no-any-return]
            with tempfile.TemporaryDirectory(dir=Path(output).parent) as folder:
                http_get(url, Path(folder, "archive"), owner)
                with _open_archive(Path(folder, "archive"), str(location.address)) as archive:
                    _extract(archive, member, Path(output))

        key = str(location.checksum).replace(":", "-")[:CHECKSUM_LETTERS_IN_PATH]
        folder = self.folder / ("models" if is_model_file else "archives") / key
        store = pooch.Pooch(folder, "", {name: location.checksum}, {name: location.url}, retry_if_failed=1)
        try:
            with silenced(pooch.get_logger()), naming_full_disk(folder):  # it would print addresses with their queries
                return Path(store.fetch(name, downloader=download))
        except RequestException as error:  # its own message holds the query
            response = error.response
            if response is None:
                cause = "the server could not be reached, or the connection was lost"
            else:
                cause = f"HTTP {response.status_code} {response.reason}"
            raise InputError(f"{location.address} could not be downloaded: {cause}") from None
        except ValueError:
            raise InputError(f"The file from {location.address} does not match its checksum in the manifest") from None

    def unpack(self, path: Path, member: zipfile.ZipInfo) -> Path:
        """Return one model of an archive as a file."""
        name = folder_name(_member_path(member).name)
        target = self.folder / "unpacked" / f"{member.CRC:08x}-{member.file_size}" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.is_file() or _crc(target) != member.CRC:
            with _open_archive(path, str(path)) as archive, tempfile.TemporaryDirectory(dir=target.parent) as folder:
                _extract(archive, member.filename, Path(folder, name))
                Path(folder, name).replace(target)
        return target


def _member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))


def models_in(path: Path) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """Return the models in a zip archive by their paths. Raises InputError if there is none."""
    with _open_archive(path, str(path)) as archive:
        members = {_member_path(member): member for member in archive.infolist() if not member.is_dir()}
    if not (models := {name: member for name, member in members.items() if is_model(name)}):
        raise InputError(f"{path} holds no .ifc or .ifczip file")
    return models


@contextmanager
def _open_archive(path: Path, name: str) -> Iterator[zipfile.ZipFile]:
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
    if (size := archive.getinfo(member).file_size) > MAX_UNPACKED_BYTES:  # zipfile reads no further than this
        limit = MAX_UNPACKED_BYTES >> 20
        raise InputError(f"{member} unpacks to {size >> 20:,} MiB, which is over the limit of {limit:,} MiB")
    with naming_full_disk(target), archive.open(member) as packed, target.open("wb") as file:
        shutil.copyfileobj(packed, file)


def _crc(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            crc = zlib.crc32(chunk, crc)
    return crc
