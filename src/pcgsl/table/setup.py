"""The set-up form: a game's parameters and who sits where, from flags or from a screen."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from pcgsl.engine.game import Game, pick_seed
from pcgsl.engine.machine import Limits
from pcgsl.engine.seating import HUMAN, RANDOM, agent_named, seat_number
from pcgsl.errors import Error, UsageError
from pcgsl.outline.constants import Constant, spell
from pcgsl.outline.outline import PRESET_SETTING
from pcgsl.outline.parameters import Parameter
from pcgsl.syntax.modules import Sources
from pcgsl.table.intents import Command
from pcgsl.table.look import Look
from pcgsl.table.match import Arrangement
from pcgsl.table.model import Player
from pcgsl.table.screens import Button, Field, SetupScreen
from pcgsl.text import capitalized, humanized, one_line, printable
from pcgsl.values.money import Money

MAX_NAME_LENGTH = 20
_PERSON = "person"
_MAX_CHOICES = 12
_NICKNAMES = (
    *("Lucky", "Shark", "Doc", "Slim", "Duchess", "Fox", "Tex", "Magpie"),
    *("Rook", "Deuce", "Velvet", "Sparrow", "Ginger", "Whisper", "Domino", "Clover"),
)


@dataclass
class Wishes:
    """What the command line asked for."""

    settings: Mapping[str, object] = field(default_factory=dict)
    seats: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    seed: int | None = None
    stack: str | None = None
    limits: Limits = field(default_factory=Limits)


def title_of(game: Game, look: Look) -> str:
    return one_line(look.constant("title") or capitalized(game.name))


class Setup:
    """A wrong wish raises `UsageError`. A wrong edit is kept, and explained beside its field."""

    def __init__(self, sources: Sources, wishes: Wishes) -> None:
        self._sources, self._wishes = sources, wishes
        self._look = Look(Game(sources, {}).outline)
        preset = self._look.constant("preset")
        self._settings = ({PRESET_SETTING: preset} if preset else {}) | dict(wishes.settings)
        self.game = Game(sources, self._settings)
        self._seat_kinds = self._kinds_with_seats()
        self._edits: dict[str, str] = {}
        self._errors: dict[str, str] = {}
        self._seat_by_wish()

    def _kinds_with_seats(self) -> set[str]:
        """From these, the seats under other settings are known without compiling."""
        entities, seats = (
            self.game.outline.entities,
            self.game.compiled(self.game.play_build).facts.seats,
        )
        return {entities[each].kind.name if each < len(entities) else "" for each in seats}

    def _seat_by_wish(self) -> None:
        names, wished = self.game.seats, self.game.agents(self._wishes.seats)
        agents = dict.fromkeys(range(len(names)), wished.pop("all")) if "all" in wished else {}
        agents |= {seat_number(who, names): agent for who, agent in wished.items()}
        free = [seat for seat in range(len(names)) if seat not in agents]
        if free and HUMAN not in agents.values():
            agents[free[0]] = HUMAN
        for seat, agent in agents.items():
            self._edits[f"{seat}.agent"] = _PERSON if agent == HUMAN else str(agent)
        for who, name in self._wishes.names.items():
            self._edits[f"{seat_number(who, names)}.name"] = name
        self._check()
        if self._errors:
            raise UsageError(next(iter(self._errors.values())))

    # What the form holds

    def _own_names(self) -> list[str | None]:
        """For each seat, the name that the game gave it, unless that is only a group's number."""
        entities = self.game.outline.entities
        seated = [
            each for each in entities if each.holder is None and each.kind.name in self._seat_kinds
        ]
        names = [
            None if each.kind.is_group and not each.kind.given_names else each.name
            for each in seated
        ]
        return names + ["host"] * ("" in self._seat_kinds)

    def _default_agent(self, key: str) -> str:
        strategies = self.game.outline.strategies
        return str(
            self._look.constant(key)
            or self._look.constant("opponent")
            or next(iter(strategies), RANDOM.name)
        )

    def _agent_text(self, seat: int) -> str:
        return self._edits.get(f"{seat}.agent", self._default_agent("opponent"))

    def _name(self, seat: int) -> str:
        is_person = self._agent_text(seat) == _PERSON
        lap, position = divmod(seat, len(_NICKNAMES))
        usual = f"Player {seat + 1}" if is_person or lap else _NICKNAMES[position]
        return self._edits.get(f"{seat}.name", self._own_names()[seat] or usual)

    def _parameters(self, per_seat: bool) -> list[Parameter]:
        wanted, seats = self._look.constant("setup"), len(self._own_names())
        listed = [
            each
            for name, each in self.game.outline.parameters.items()
            if wanted is None or name in wanted
        ]
        return [each for each in listed if (each.size == seats) == per_seat]

    def _seat_text(self, seat: int, parameter: Parameter) -> str:
        assert isinstance(parameter.value, list)
        return self._edits.get(f"{seat}.#{parameter.name}", _text(parameter.value[seat]))

    # Changing it

    def edit(self, key: str, text: str) -> None:
        self._edits[key] = one_line(text) if text != printable(text) else text
        self._check()

    def randomize(self) -> None:
        """New names for the computer players, and banks from a quarter to twice the usual."""
        seats = range(len(self._own_names()))
        computers = [seat for seat in seats if self._agent_text(seat) != _PERSON]
        taken = {self._name(seat) for seat in seats if seat not in computers}
        names = random.sample(
            [each for each in _NICKNAMES if each not in taken],
            k=len(_NICKNAMES) - len(taken & set(_NICKNAMES)),
        )
        for seat, name in zip(computers, names, strict=False):
            self._edits[f"{seat}.name"] = name
            for parameter in self._parameters(per_seat=True):
                if type(parameter.default) in (int, Money) and parameter.bounds:
                    self._edits[f"{seat}.#{parameter.name}"] = _text(_random_near(parameter))
        self._check()

    def _check(self) -> None:
        self._errors = {}
        settings = dict(self._settings)
        per_seat = [each.name for each in self._parameters(per_seat=True)]
        for parameter in self._parameters(per_seat=False):
            if (key := f"#{parameter.name}") in self._edits:
                # A list with a value for each seat must give way when the seats change.
                base = {name: value for name, value in settings.items() if name not in per_seat}
                settings = self._tried(key, settings, base | {parameter.name: self._edits[key]})
        self.game = (
            Game(self._sources, settings)
            if self._edits.keys() & self._setting_keys()
            else self.game
        )
        for parameter in self._parameters(per_seat=True):
            assert isinstance(parameter.value, list)
            values: list[object] = list(parameter.value)
            for seat in range(len(values)):
                if (key := f"{seat}.#{parameter.name}") in self._edits:
                    wished = [*values[:seat], self._edits[key], *values[seat + 1 :]]
                    settings = self._tried(key, settings, settings | {parameter.name: wished})
                    values = values if key in self._errors else wished
        self._chosen = settings
        self._check_names()

    def _setting_keys(self) -> set[str]:
        return {f"#{name}" for name in self.game.outline.parameters}

    def _tried(
        self, key: str, settings: dict[str, object], wished: dict[str, object]
    ) -> dict[str, object]:
        try:
            Game(self._sources, wished)
        except UsageError as error:
            self._errors[key] = one_line(error)
            return settings
        return wished

    def _check_names(self) -> None:
        names = [one_line(self._name(seat)) for seat in range(len(self._own_names()))]
        for seat, name in enumerate(names):
            if not name:
                self._errors[f"{seat}.name"] = "a name cannot be empty"
            elif len(name) > MAX_NAME_LENGTH and f"{seat}.name" in self._edits:
                self._errors[f"{seat}.name"] = f"a name has at most {MAX_NAME_LENGTH} characters"
            elif name in names[:seat]:
                self._errors[f"{seat}.name"] = f"two seats cannot both be called {name}"

    # What comes of it

    def arrangement(self) -> Arrangement:
        """Raises an `Error` if the form is not in order."""
        if self._errors:
            raise UsageError(next(iter(self._errors.values())))
        game = (
            self.game if self._chosen == self.game.settings else Game(self._sources, self._chosen)
        )
        players = [self._player(seat, game) for seat in range(len(game.seats))]
        seed = pick_seed() if self._wishes.seed is None else self._wishes.seed
        return Arrangement(
            game, players, game.dealing(seed, self._wishes.stack), self._wishes.limits
        )

    def _player(self, seat: int, game: Game) -> Player:
        is_person = self._agent_text(seat) == _PERSON
        agent = agent_named(
            self._default_agent("hint") if is_person else self._agent_text(seat), game.outline
        )
        return Player(one_line(self._name(seat)), agent, is_person)

    def screen(self, failure: Error | None = None) -> SetupScreen:
        seats = range(len(self._own_names()))
        settings = [
            self._field(f"#{each.name}", each, self._edits.get(f"#{each.name}", _text(each.value)))
            for each in self._parameters(per_seat=False)
        ]
        buttons = [Button("Deal", Command.START, "enter")]
        if any(self._agent_text(seat) != _PERSON for seat in seats):
            buttons.append(Button("Random computers", Command.RANDOMIZE))
        return SetupScreen(
            title_of(self.game, self._look),
            one_line(self.game.description.partition("\n")[0]),
            tuple(settings),
            tuple(self._seat_row(seat) for seat in seats),
            capitalized(one_line(str(failure).partition("\n")[0])) if failure else "",
            (*buttons, Button("Quit", Command.QUIT, "escape")),
        )

    def _seat_row(self, seat: int) -> tuple[Field, ...]:
        name, agent = f"{seat}.name", self._agent_text(seat)
        helps = (
            {_PERSON: "A person at this screen"}
            | self.game.strategies
            | {RANDOM.name: "Picks any option"}
        )
        choices = tuple(dict.fromkeys([*helps, agent]))
        return (
            Field(
                name,
                "Name",
                printable(self._name(seat)),
                error=capitalized(self._errors.get(name, "")),
            ),
            Field(f"{seat}.agent", "Played by", agent, choices, one_line(helps.get(agent, ""))),
            *(
                self._field(f"{seat}.#{each.name}", each, self._seat_text(seat, each))
                for each in self._parameters(per_seat=True)
            ),
        )

    def _field(self, key: str, parameter: Parameter, text: str) -> Field:
        label, error = (
            capitalized(humanized(parameter.name)),
            self._errors.get(key, "").replace("`", ""),
        )
        return Field(
            key,
            label,
            printable(text),
            _choices(parameter),
            one_line(parameter.description),
            capitalized(error),
        )


def _text(value: Constant) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else one_line(spell(value))


def _choices(parameter: Parameter) -> tuple[str, ...]:
    if isinstance(parameter.value, list) and parameter.size is None:
        return ()
    low, high = parameter.bounds or (None, None)
    values: list[Constant] = (
        [True, False] if isinstance(parameter.default, bool) else parameter.choices or []
    )
    if (
        type(parameter.default) is type(low) is int
        and isinstance(high, int)
        and high - low < _MAX_CHOICES
    ):
        values = list(range(low, high + 1))
    return tuple(map(_text, values))


def _random_near(parameter: Parameter) -> Constant:
    usual: Money | int = parameter.default  # type: ignore[assignment]
    low, high = parameter.bounds or (usual, usual)
    return max(low, min(usual * random.randint(1, 8) // 4, high))  # type: ignore[type-var]
