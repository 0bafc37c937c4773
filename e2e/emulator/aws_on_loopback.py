"""AWS on 127.0.0.1: moto, mended so that it takes `cdk deploy` and runs the deployed functions in real JVMs.

    PORT=5555 LAMBDA_CLASSPATH=siltstone-lambdas.jar:runtime-interface-client.jar:... python3 aws_on_loopback.py

With KILL_IN=bucket/folder/, the first function that is about to delete that folder's originals is killed instead.
A bucket with the tag demands-encryption refuses writes that have no encryption header, as a bucket policy can.
"""

import copy
import importlib.util
import os
import signal
import sys
import threading
import time
from typing import Any
from unittest.mock import MagicMock

from sandboxes import Sandboxes

# Packages that moto's server imports only for services that Siltstone does not use, with their submodules.
UNUSED_PACKAGES: dict[str, list[str]] = {
    "flask_cors": [],
    "graphql": [],
    "joserfc": ["jwk", "jwt"],
    "openapi_spec_validator": ["validation", "validation.exceptions"],
}


def stand_in_for_missing_packages() -> None:
    for package, submodules in UNUSED_PACKAGES.items():
        if importlib.util.find_spec(package) is None:
            for name in [package, *(f"{package}.{submodule}" for submodule in submodules)]:
                sys.modules[name] = MagicMock()


def execute_state_machines() -> None:
    from moto.core.config import default_user_config

    default_user_config["stepfunctions"] = {"execute_state_machine": True}

    from moto.stepfunctions import models
    from moto.stepfunctions.parser.models import stepfunctions_parser_backends

    # Otherwise CloudFormation puts the machine in a backend that only pretends to run it.
    models.stepfunctions_backends = stepfunctions_parser_backends
    # Each execution takes a deep copy of its machine, and the locks of earlier executions cannot be copied.
    models.StateMachine.__deepcopy__ = lambda machine, _memo: copy.copy(machine)


def stop_executions_once_started() -> None:
    from moto.stepfunctions.parser.backend.execution_worker import ExecutionWorker

    stop = ExecutionWorker.stop

    def wait_and_stop(worker: ExecutionWorker, **named: Any) -> None:
        # moto answers StartExecution before the execution's thread has anything that can be stopped.
        deadline = time.monotonic() + 30
        while worker.env is None and time.monotonic() < deadline:
            time.sleep(0.05)
        stop(worker, **named)

    ExecutionWorker.stop = wait_and_stop


def find_templates_on_loopback() -> None:
    from moto.cloudformation import responses

    fetch = responses.get_stack_from_s3_url

    def fetch_by_name(template_url: str, **options: Any) -> str:
        # moto looks for the bucket in the path only if the host is called localhost.
        return fetch(template_url.replace("127.0.0.1", "localhost"), **options)

    responses.get_stack_from_s3_url = fetch_by_name


def keep_outputs_of_change_sets() -> None:
    from moto.cloudformation.models import ChangeSet
    from moto.cloudformation.parsing import OutputMap

    apply = ChangeSet.apply

    def apply_with_outputs(change_set: ChangeSet) -> None:
        apply(change_set)
        stack = change_set.stack
        stack.output_map = OutputMap(stack.resource_map, change_set.template_dict, stack.stack_id)

    ChangeSet.apply = apply_with_outputs


def take_updates_from_the_cdk() -> None:
    from moto.cloudformation.exceptions import ValidationError
    from moto.cloudformation.models import ChangeSet, CloudFormationBackend
    from moto.cloudformation.parsing import ResourceMap

    describe = CloudFormationBackend.describe_change_set
    look_up = ResourceMap.parse_ssm_parameter

    def describe_or_say_missing(backend: CloudFormationBackend, change_set_name: str) -> ChangeSet | None:
        try:
            return describe(backend, change_set_name)
        except ValidationError as missing:
            # Before it updates a stack, the CDK deletes the last change set and waits for this code.
            missing.code = "ChangeSetNotFound"
            raise

    def look_up_once(resources: ResourceMap, value: str, value_type: str) -> str | list[str]:
        # As BootstrapVersion's previous value, moto gives the number that it looked up, in place of its name.
        return value if str(value).isdigit() else look_up(resources, value, value_type)

    CloudFormationBackend.describe_change_set = describe_or_say_missing
    ResourceMap.parse_ssm_parameter = look_up_once


def run_functions_in(sandboxes: Sandboxes) -> None:
    from moto.awslambda.models import LambdaBackend

    def invoke(
        backend: LambdaBackend,
        function_name: str,
        qualifier: str | None,
        body: str | bytes,
        headers: object,
        response_headers: dict[str, str],
    ) -> bytes:
        event = body.encode() if isinstance(body, str) else body
        result = sandboxes.invoke(backend.get_function(function_name, qualifier), event)
        if result.failed:
            response_headers["x-amz-function-error"] = "Unhandled"
        return result.body

    LambdaBackend.invoke = invoke


def put_objects_in_turn() -> None:
    """moto tests a PUT's condition and writes in two steps, so a race could have two winners."""
    from moto.s3.responses import S3Response

    put = S3Response.put_object
    turn = threading.Lock()

    def put_in_turn(response: S3Response) -> Any:
        with turn:
            return put(response)

    S3Response.put_object = put_in_turn


def refuse_writes_without_encryption() -> None:
    from moto.s3.exceptions import S3AccessDeniedError
    from moto.s3.responses import S3Response

    answer = S3Response._key_response

    def answer_or_refuse(response: S3Response, request: Any, full_url: str) -> Any:
        # Of the requests with a query, only the start of a multipart upload says how an object is encrypted.
        query = set(request.args) - {"x-id"}
        writes = (request.method == "PUT" and not query) or (request.method == "POST" and "uploads" in query)
        if writes and "x-amz-server-side-encryption" not in request.headers:
            tags = response.backend.get_bucket_tagging(response.bucket_name)["Tags"]
            if any(tag["Key"] == "demands-encryption" for tag in tags):
                raise S3AccessDeniedError()
        return answer(response, request, full_url)

    S3Response._key_response = answer_or_refuse


def kill_in_mid_swap(folder: str, sandboxes: Sandboxes) -> None:
    from moto.s3.exceptions import AccessForbidden
    from moto.s3.models import S3Backend

    delete = S3Backend.delete_objects
    armed = [folder]

    def delete_or_kill(backend: S3Backend, bucket: str, objects: list[dict[str, Any]], *rest: Any, **named: Any) -> Any:
        path = f"{bucket}/{objects[0]['Key']}"
        # Before that, a batch tries deletes of names that start with an underscore.
        if armed and path.startswith(folder) and not path.startswith(f"{folder}_"):
            sandboxes.kill_working_on(armed.pop())
            raise AccessForbidden("The caller is dead")
        return delete(backend, bucket, objects, *rest, **named)

    S3Backend.delete_objects = delete_or_kill


def main() -> None:
    sandboxes = Sandboxes(os.environ["LAMBDA_CLASSPATH"])
    stand_in_for_missing_packages()
    execute_state_machines()
    stop_executions_once_started()
    find_templates_on_loopback()
    keep_outputs_of_change_sets()
    take_updates_from_the_cdk()
    put_objects_in_turn()
    run_functions_in(sandboxes)
    refuse_writes_without_encryption()
    if "KILL_IN" in os.environ:
        kill_in_mid_swap(os.environ["KILL_IN"], sandboxes)

    from moto import server

    signal.signal(signal.SIGTERM, lambda _number, _frame: sys.exit())
    try:
        server.main(["--host", "127.0.0.1", "--port", os.environ["PORT"]])
    finally:
        sandboxes.stop()


if __name__ == "__main__":
    main()
