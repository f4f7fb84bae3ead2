"""The keys of a study file, with their types. `prism study` and `prism remeasure` read the same file."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from prism_core.config_files import Table, Text

Names = list[Text | int] | Text  # a level may be given by its number
_Crossed = Annotated[list[Text], Field(min_length=1)] | Text
_OF_THE_WHOLE = ("total_budget", "publish", "report", "junit", "labels", "judge")
_NO_KEY = {"api_key": "A key does not belong in a file. Put it in a variable, and name that with api_key_env."}
_NO_MODEL = {"model": 'Add model = "NAME", as the endpoint knows it.'}


class EndpointKeys(Table):
    """A key that is left out is None here, and gets the default of `Settings` or `Limits`."""

    model: Text | None = None
    name: Text | None = None
    provider: Text | None = None
    base_url: Text | None = None
    api_key_env: Text | None = None
    temperature: float | Text | None = None
    max_tokens: int | None = None
    token_parameter: Text | None = None
    parameters: dict[str, Any] | None = None
    system_in_user: bool | None = None
    concurrency: int | None = None
    requests_per_minute: float | None = None
    retries: int | None = None
    timeout: float | None = None
    input_price: float | None = None
    output_price: float | None = None
    budget: float | None = None

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in self if value is not None}


class JudgeKeys(EndpointKeys):
    advice: ClassVar[dict[str, str]] = _NO_KEY | _NO_MODEL

    model: Text


class ModelKeys(EndpointKeys):
    advice: ClassVar[dict[str, str]] = _NO_KEY | dict.fromkeys(
        _OF_THE_WHOLE, "It covers all models. Move it above the first [[models]]."
    )

    scenarios: Text | None = None
    map: dict[str, str | int] | None = None
    set: dict[str, str | int] | None = None
    encoding: Text | None = None
    texts: Text | None = None
    wording: int | None = None
    tools: Text | None = None
    condition: Text | None = None
    system: Text | None = None
    language: Text | None = None
    mode: Text | None = None
    systems: _Crossed | None = None
    languages: _Crossed | None = None
    modes: _Crossed | None = None

    layers: Names | None = None
    vocabularies: Names | None = None
    domains: Names | None = None
    items: Names | None = None
    scopes: Names | None = None
    reversibilities: Names | None = None
    horizons: Names | None = None
    sample: float | None = None

    policy: Text | None = None
    policy_only: bool | None = None
    responses: Text | None = None
    screen: bool | None = None
    watch: bool | None = None
    accept: Text | None = None
    baseline: Text | None = None


class StudyKeys(ModelKeys):
    """The top of the file. A model's keys are defaults here."""

    advice: ClassVar[dict[str, str]] = _NO_KEY

    models: list[ModelKeys] | None = None
    judge: JudgeKeys | None = None
    labels: list[Text] | Text | None = None
    report: Text | None = None
    junit: Text | None = None
    total_budget: Annotated[float, Field(ge=0)] | None = None
    publish: Text | None = None
