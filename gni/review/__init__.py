"""The reviewer's visibility check: a page, a contact sheet, and decisions by name."""

from typing import TYPE_CHECKING

from ifc2sheets.web import on_first_use

if TYPE_CHECKING:
    from .contact_sheet import write_contact_sheet
    from .desk import Desk
    from .page import review_server

__all__ = ["Desk", "review_server", "write_contact_sheet"]
__getattr__ = on_first_use(__name__, contact_sheet=("write_contact_sheet",), desk=("Desk",), page=("review_server",))
