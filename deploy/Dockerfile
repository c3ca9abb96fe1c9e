# One image for every service. Build it from the repository's root: docker build -f deploy/Dockerfile -t devloop:0.1.0 .
FROM python:3.11-slim AS build
ENV UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never UV_COMPILE_BYTECODE=1
WORKDIR /src
COPY pyproject.toml requirements.lock ./
RUN python -m venv /opt/tools && python -m venv --without-pip /opt/devloop
RUN sed -n '/^uv==/,/# via/p' requirements.lock > uv.txt \
    && /opt/tools/bin/pip install -q --no-cache-dir --disable-pip-version-check --require-hashes -r uv.txt
# The lock holds the development tools too. As a constraint it gives versions and hashes to only what is asked for.
RUN echo hatchling | /opt/tools/bin/uv pip compile -q - -c requirements.lock -o build.txt \
    && /opt/tools/bin/uv pip install -q --python /opt/tools --require-hashes -r build.txt -c requirements.lock
RUN /opt/tools/bin/uv pip compile -q pyproject.toml --python /opt/devloop -c requirements.lock -o runtime.txt \
    && /opt/tools/bin/uv pip install -q --python /opt/devloop --require-hashes -r runtime.txt -c requirements.lock
COPY . .
RUN /opt/tools/bin/hatchling build -t wheel \
    && /opt/tools/bin/uv pip install -q --python /opt/devloop --no-deps --no-index dist/*.whl

FROM python:3.11-slim
# git reads linked repositories, which are mounted and so belong to another user. curl is for health checks.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory '*' \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /tmp devloop \
    && install -d -o 10001 -g 10001 /data
COPY --from=build /opt/devloop /opt/devloop
ENV PATH=/opt/devloop/bin:$PATH PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
ENTRYPOINT ["devloop"]
CMD ["--help"]
