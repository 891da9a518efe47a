"""The reference lists all that the code has, and nothing else."""

import inspect
import re
import tomllib
import typing

from pydantic import BaseModel

import conceptual_shadows as cs
from conceptual_shadows.pipeline.sections import SECTIONS
from conceptual_shadows.pipeline.settings import Settings
from manual.pages import PAGES, ROOT, commands

REFERENCE = PAGES["reference.md"]


def rows(heading):
    """The cells of every table whose first column has this heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", REFERENCE, re.MULTILINE)
    lines = "".join(tables).splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def quoted(cell):
    return re.findall(r"`(.*?)`", cell)


def defaults(model, prefix=""):
    """By full dotted name. None stands for a default that is no plain value."""
    for name, field in model.model_fields.items():
        kinds = (field.annotation, *typing.get_args(field.annotation))
        if tables := [k for k in kinds if inspect.isclass(k) and issubclass(k, BaseModel)]:
            yield from defaults(tables[0], f"{prefix}{name}.")
        else:
            yield prefix + name, field.default if isinstance(field.default, str | int) else None


def test_every_setting_is_listed_once_with_its_default():
    listed = []
    for names, default, meaning in rows("Setting"):
        assert meaning
        value = tomllib.loads(f"x = {default.strip('`')}")["x"] if quoted(default) else None
        listed += [(name, repr(value)) for name in quoted(names)]
    real = [("extends", None), *defaults(Settings)]  # `extends` is resolved before the rest
    assert sorted(listed) == sorted((name, repr(value)) for name, value in real)


def test_every_command_is_listed():
    listed = [re.match(r"`shadows ([a-z ]+)", row[0])[1].strip() for row in rows("Command")]
    assert sorted(listed) == sorted(commands())


def test_every_option_is_listed_with_the_commands_that_take_it():
    known, listed = commands(), set()
    for options, users, _ in rows("Option"):
        named = users.removeprefix("all but ").split(", ")
        assert set(named) <= {*known, "cnn"}
        takers = {name for name in known if name in named or name.split()[0] in named}
        if users.startswith("all but "):
            takers = set(known) - takers
        listed |= {(name, option.split()[0]) for name in takers for option in quoted(options)}
    real = {
        (name, option)
        for name, command in known.items()
        for parameter in command.params
        for option in parameter.opts
        if option.startswith("-") and option not in ("--centre", "--quantise")  # other spellings
    }
    assert listed == real


def test_every_section_is_listed_with_its_kind_of_report():
    kinds = {"Words or texts": None, "Words only": "words", "Texts only": "texts"}
    listed = {name: kinds[kind] for kind, names in rows("Report on") for name in quoted(names)}
    assert listed == {section.name: section.only_for for section in SECTIONS}


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def test_every_python_name_is_listed_with_its_signature():
    members = {name for name in vars(cs.Space) if name[0] != "_"} - {"get", "items"}  # for stages
    for prefix, owner, names in (("cs", cs, cs.__all__), ("space", cs.Space, members)):
        listed = dict(re.findall(rf"`{prefix}\.(\w+)(\(.*?\))?`", REFERENCE))
        assert set(listed) == set(names)
        for name, shown in listed.items():
            if shown or inspect.isfunction(getattr(owner, name)):
                assert shown == signature(getattr(owner, name)), name
    assert all(getattr(cs, name).__name__ == name for name in cs.__all__)


def test_our_environment_variables_are_listed():
    source = "".join(file.read_text("utf-8") for file in (ROOT / "generator").rglob("*.py"))
    listed = {re.match(r"`(\w+)", row[0])[1] for row in rows("Variable")}
    assert set(re.findall(r'"(SHADOWS_\w+)"', source)) <= listed
    assert [name for name in listed if f'"{name}"' not in source] == []
