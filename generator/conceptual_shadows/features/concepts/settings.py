from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from conceptual_shadows.pipeline.tables import InputPath, SettingsTable

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Pair = Annotated[list[Name], Field(min_length=2, max_length=2)]
SOURCES = ("wordnet", "words", "pairs", "ratings", "all_of", "any_of")


class ConceptSettings(SettingsTable):
    """`all_of`, `any_of`, `against` and `targets` name other concepts, or WordNet classes."""

    files_hold = ("lists",)

    name: Name | None = None
    wordnet: Name | None = None
    words: list[str] | InputPath | None = None
    pairs: list[Pair] | InputPath | None = None
    ratings: InputPath | dict[str, float] | None = None
    word_column: str | int | None = None  # a name, or a number from 1
    rating_column: str | int | None = None
    reverse: bool = False  # low ratings make the concept
    all_of: list[Name] | None = Field(default=None, min_length=1, max_length=100)
    any_of: list[Name] | None = Field(default=None, min_length=1, max_length=100)
    against: Name | None = None
    targets: list[Name | list[Name]] | None = Field(default=None, min_length=2, max_length=2)

    @model_validator(mode="before")
    @classmethod
    def _bare_class(cls, data: Any) -> Any:
        """concepts = ["dog.n.01"] is short for entries with `wordnet`."""
        return {"wordnet": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        given = [source for source in SOURCES if getattr(self, source) is not None]
        if len(given) != 1:
            found = f"has {' and '.join(given)}" if given else "names no words"
            raise ValueError(f"this concept {found}. Give exactly one of: {', '.join(SOURCES)}.")
        if self.ratings is None and (self.rating_column is not None or self.reverse):
            raise ValueError("rating_column and reverse need `ratings`. Remove them.")
        if self.word_column is not None and self.ratings is None and self.words is None:
            raise ValueError("word_column needs a file as `words` or `ratings`. Remove it.")
        if self.ratings is not None and self.against:
            raise ValueError("ratings already contrast high with low. Remove `against`.")
        if self.pairs is not None and self.against:
            raise ValueError("pairs already contrast first with second words. Remove `against`.")
        if self.targets and self.pairs is None and not self.against:
            raise ValueError("`targets` need two sides to lean to. Give `pairs` or `against`.")
        return self


TABLES = {"concepts": list[ConceptSettings]}
