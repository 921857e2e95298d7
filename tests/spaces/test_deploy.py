import pytest

SPACE = "tester/demo"
RECORDS = "tester/demo-records"
CHECKPOINT = {"config.json": '{"model_type": "mwp-solver"}'}


def space_of(hub):
    return hub.repo(SPACE, "space").space


def test_a_new_space_gets_private_records_and_only_its_address_is_printed(deploy, hub):
    result = deploy(SPACE)

    assert result.out == f"{hub.url}/spaces/{SPACE}\n"
    assert not hub.repo(SPACE, "space").private
    assert hub.repo(RECORDS, "dataset").private
    assert space_of(hub).variables == {"MWP_RECORDS_REPO": RECORDS}
    assert space_of(hub).secrets == {"HF_TOKEN": hub.token}
    assert "Your own token is now the Space's secret" in result.err
    assert hub.token not in result.err


def test_an_update_removes_old_files_and_keeps_settings_and_records(deploy, hub, checkout):
    hub.add_repo("other/model", CHECKPOINT)
    options = [
        "--private",
        "--hardware",
        "zerogpu",
        "--models",
        "other/model@main",
        "--records",
        "tester/kept",
    ]
    deploy(SPACE, *options)
    hub.add_repo("tester/kept", {"one.json": "{}"}, kind="dataset")
    (checkout / "leaderboard/store.py").rename(checkout / "leaderboard/storage.py")

    assert not deploy(SPACE).error
    files = hub.files(SPACE, "space")
    assert {"leaderboard/storage.py", ".gitattributes"} <= set(files)
    assert "leaderboard/store.py" not in files
    assert b"+cpu" not in files["requirements.txt"]
    assert (hub.repo(SPACE, "space").private, space_of(hub).hardware) == (True, "zero-a10g")
    assert space_of(hub).variables == {"MWP_RECORDS_REPO": "tester/kept", "MWP_MODELS": "other/model@main"}
    assert "one.json" in hub.files("tester/kept", "dataset")


def test_each_setting_can_be_changed_later(deploy, hub):
    hub.add_repo("other/model", CHECKPOINT)
    deploy(SPACE, "--private", "--models", "other/model")

    result = deploy(SPACE, "--public", "--hardware", "t4-small", "--models", "", "--no-records")
    assert (hub.repo(SPACE, "space").private, space_of(hub).hardware) == (False, "t4-small")
    assert space_of(hub).variables == {}
    assert "lost at each restart" in result.err
    assert "lost at each restart" in deploy(SPACE).err


def test_deploying_the_same_again_does_not_restart_the_space(deploy, hub):
    deploy(SPACE)
    hub.build_stages = ["BUILDING", "BUILD_ERROR"]
    assert not deploy(SPACE).error


def test_without_records_the_space_gets_no_token(deploy, hub):
    deploy(SPACE, "--no-records")
    assert list(hub.repos) == [("space", SPACE)]
    assert space_of(hub).secrets == {}


def test_a_token_for_the_records_replaces_the_operators_and_stays(deploy, hub, monkeypatch):
    deploy(SPACE)
    monkeypatch.setenv("MWP_RECORDS_TOKEN", hub.add_account("tester", role="read"))
    assert f"keep records in the data set {RECORDS}: the Hub refused the token" in deploy(SPACE).error
    assert space_of(hub).secrets == {"HF_TOKEN": hub.token}

    narrow = hub.add_account("tester")
    monkeypatch.setenv("MWP_RECORDS_TOKEN", narrow)
    deploy(SPACE)
    monkeypatch.delenv("MWP_RECORDS_TOKEN")
    deploy(SPACE)
    assert space_of(hub).secrets == {"HF_TOKEN": narrow}


def test_a_token_that_expires_is_not_made_the_secret(deploy, hub, monkeypatch):
    hub.accounts["hf_oauth_short"] = hub.accounts[hub.token]
    monkeypatch.setenv("HF_TOKEN", "hf_oauth_short")
    assert "set MWP_RECORDS_TOKEN" in deploy(SPACE).error
    assert hub.repos == {}


def test_a_free_account_is_pointed_to_zerogpu(deploy, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", hub.add_account("tester", paid=False))
    assert "pass --hardware zerogpu" in deploy(SPACE).error
    assert hub.repos == {}
    assert not deploy(SPACE, "--hardware", "zerogpu").error

    before = hub.files(SPACE, "space")
    assert "paid plan" in deploy(SPACE, "--hardware", "cpu-basic").error
    assert hub.files(SPACE, "space") == before


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        (lambda hub: "", "No Hugging Face token"),
        (lambda hub: "revoked", "refused the token"),
        (lambda hub: hub.add_account("tester", role="read"), "rights to write"),
        (lambda hub: hub.add_account("other"), "rights to write"),
    ],
    ids=["missing", "revoked", "read-only", "another account's"],
)
def test_a_token_that_will_not_do_is_explained(deploy, hub, monkeypatch, token, cause):
    monkeypatch.setenv("HF_TOKEN", token(hub))
    error = deploy(SPACE).error
    assert cause in error
    assert "settings/tokens" in error
    assert hub.repos == {}


def test_another_app_is_overwritten_only_on_request(deploy, hub):
    hub.add_repo(SPACE, {"app.py": "mine", "data.csv": "mine"}, kind="space")
    assert "--replace" in deploy(SPACE).error
    assert hub.files(SPACE, "space")["app.py"] == b"mine"

    deploy(SPACE, "--replace")
    assert "data.csv" not in hub.files(SPACE, "space")
    assert space_of(hub).variables == {"MWP_RECORDS_REPO": RECORDS}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["demo"], "USER/NAME"),
        (["https://huggingface.co/spaces/tester/demo"], "USER/NAME"),
        (["tester/a--b"], "USER/NAME"),
        (["tester/" + "x" * 95], "--records"),
        ([SPACE, "--hardware", "abacus"], "zerogpu, cpu-basic"),
        ([SPACE, "--records", "tester/r", "--no-records"], "exclude each other"),
        ([SPACE, "--models", "./runs/mine"], "USER/NAME"),
        ([SPACE, "--models", "other/absent"], "does not exist"),
        ([SPACE, "--models", "tester/hidden@absent"], "does not exist"),
        ([SPACE, "--models", "tester/hidden", "--no-records"], "the Space could not read it"),
        ([SPACE, "--models", "other/bert"], "not a checkpoint of this solver"),
        ([SPACE, "--models", "other/empty"], "not a checkpoint of this solver"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_created(deploy, hub, arguments, cause):
    hub.add_repo("tester/hidden", CHECKPOINT, private=True)
    hub.add_repo("other/bert", {"config.json": '{"model_type": "bert"}'})
    hub.add_repo("other/empty")
    assert cause in deploy(*arguments).error
    assert {kind for kind, _ in hub.repos} == {"model"}


@pytest.mark.parametrize("status", [0, 503])
@pytest.mark.parametrize("step", ["whoami", "/secrets", "/variables", "PUT /lfs", "/commit/"])
def test_after_a_failure_at_any_step_the_same_command_finishes_the_job(deploy, hub, step, status):
    with hub.failing(status, only=step):
        assert "The same command carries on" in deploy(SPACE).error
    assert ("space", SPACE) not in hub.repos or "app.py" not in hub.files(SPACE, "space")

    assert not deploy(SPACE).error
    assert "solver/bundled/model.safetensors" in hub.files(SPACE, "space")
    assert space_of(hub).variables == {"MWP_RECORDS_REPO": RECORDS}
    assert space_of(hub).secrets == {"HF_TOKEN": hub.token}


@pytest.mark.parametrize(("stage", "log"), [("BUILD_ERROR", "build"), ("RUNTIME_ERROR", "run")])
def test_a_failed_start_shows_the_end_of_its_log_and_is_retried_next_time(deploy, hub, stage, log):
    hub.build_stages = ["BUILDING", stage]
    hub.logs[log] = [f"line {number}" for number in range(1000)]
    result = deploy(SPACE)
    assert stage in result.error
    assert "line 998\nline 999\n" in result.err
    assert "line 0\n" not in result.err
    assert result.out == ""

    hub.build_stages = ["BUILDING", "RUNNING"]
    assert not deploy(SPACE).error


def test_the_previous_version_still_running_is_not_taken_for_success(deploy, hub):
    hub.build_stages = ["RUNNING", "RUNNING_BUILDING", "BUILD_ERROR"]
    assert "BUILD_ERROR" in deploy(SPACE).error


def test_an_outage_during_the_build_is_waited_out(deploy, hub):
    hub.fail(503, only="/runtime", times=1)
    assert not deploy(SPACE).error


def test_waiting_has_an_end(deploy, hub):
    hub.build_stages = ["BUILDING"]
    assert "still starting" in deploy(SPACE, "--wait-minutes", "0.001").error
    assert deploy(SPACE, "--wait-minutes", "0").out == f"{hub.url}/spaces/{SPACE}\n"
