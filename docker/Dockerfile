# From the repository's root:
#   docker build -f docker/Dockerfile -t stegoweb:cpu .
#   docker build -f docker/Dockerfile -t stegoweb:cuda --target cuda --build-arg TORCH=cu130 .

FROM python:3.11-slim-bookworm AS build
# Which build of PyTorch to take. A CUDA build brings its own libraries, so the host needs only the driver:
# version 580 or later for cu130.
ARG TORCH=cpu
WORKDIR /source
COPY constraints.txt ./
RUN python -m venv /opt/stegoweb \
    && /opt/stegoweb/bin/pip install --no-cache-dir --index-url "https://download.pytorch.org/whl/${TORCH}" -r constraints.txt
COPY pyproject.toml README.md LICENSE CREDITS.md ./
COPY stego stego
COPY stegoweb stegoweb
COPY templates templates
COPY static static
RUN /opt/stegoweb/bin/pip install --no-cache-dir --constraint constraints.txt ".[train]"


FROM python:3.11-slim-bookworm AS runtime
RUN useradd --uid 10001 --home-dir /data --create-home stegoweb
COPY --from=build /opt/stegoweb /opt/stegoweb
# Compiled kernels and downloaded models go under the home folder, which is the volume.
ENV PATH=/opt/stegoweb/bin:$PATH \
    STEGOWEB_DATA_DIR=/data/site \
    STEGOWEB_HOST=0.0.0.0
WORKDIR /data
VOLUME /data
EXPOSE 8000
USER 10001
HEALTHCHECK --interval=15s --timeout=10s --start-period=120s \
    CMD ["python", "-c", "import os, urllib.request; urllib.request.urlopen(f'http://127.0.0.1:{os.getenv(\"PORT\", 8000)}/readyz')"]
CMD ["stegoweb"]


FROM runtime AS cuda
USER 0
# torch.compile builds its GPU kernels' launchers with a C compiler.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*
USER 10001


FROM runtime AS cpu
