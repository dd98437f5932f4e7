"""The built-in controllers, one per file. Values are in city tiles."""

from ..controller import Controller
from .building import BuildingController
from .cargo import CargoController
from .expansion import ExpansionController
from .export import ExportController
from .mining import MiningController
from .opening import OpeningController
from .production import ProductionController
from .rescue import RescueController
from .shelter import ShelterController

# The order breaks ties between equal bids, and is the order of the logit adjustments.
BUILT_IN_CONTROLLERS: tuple[Controller, ...] = (
    ProductionController(),
    BuildingController(),
    MiningController(),
    CargoController(),
    RescueController(),
    ExpansionController(),
    ExportController(),
    OpeningController(),
    ShelterController(),
)
