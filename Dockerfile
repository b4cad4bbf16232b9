FROM python:3.13-slim

COPY pyproject.toml README.md requirements/pins.txt /source/
COPY silo_mcp /source/silo_mcp
COPY worlds /source/worlds
COPY tasks /source/tasks
RUN pip install --no-cache-dir --constraint /source/pins.txt /source && rm -r /source

RUN useradd --create-home --uid 1000 silo && mkdir /runs /project && chown silo /runs
USER silo
# Mount your own worlds/ and tasks/ here.
WORKDIR /project
ENV SILO_RUNS_DIR=/runs
VOLUME /runs
EXPOSE 8765

ENTRYPOINT ["silo-mcp", "serve", "--transport", "http", "--host", "0.0.0.0"]
CMD ["--env", "crm"]
