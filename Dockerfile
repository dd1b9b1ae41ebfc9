FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY bot bot
COPY migrations migrations
RUN python -m venv /opt/preroll \
    && /opt/preroll/bin/pip install --no-cache-dir --only-binary :all: --constraint constraints.txt ".[postgres]"

FROM python:3.11-slim
COPY --from=build /opt/preroll /opt/preroll
RUN useradd --uid 10001 --no-create-home preroll && install -d -o preroll -g preroll /data
ENV PATH=/opt/preroll/bin:$PATH
USER preroll
# The database, and config.toml if there is one, are looked for in the working folder.
WORKDIR /data
VOLUME /data
# With no shell in between, `docker stop` reaches the bot, which finishes its steps in flight.
STOPSIGNAL SIGTERM
ENTRYPOINT ["preroll"]
