# One image for the server, the router and the nightly job. Its context is the unpacked archive:
#
#   docker build --tag octex --file octex-VERSION/deploy/Dockerfile octex-VERSION
#
# It needs no CUDA toolkit: the kernels are in the jar, and NVIDIA's runtime mounts the driver.
FROM debian:13-slim

# Hadoop refuses to run as a user that has no name.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends openjdk-21-jre-headless \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home --home-dir /tmp octex

COPY --chmod=755 jars /opt/octex/jars
COPY --chmod=755 conf /opt/octex/conf
COPY --chmod=755 bin /opt/octex/bin
COPY --chmod=755 LICENSE NOTICE /opt/octex/

# GKE mounts the driver in /usr/local/nvidia. Without the locale, Java reads only ASCII arguments.
ENV PATH=/opt/octex/bin:$PATH \
    LANG=C.UTF-8 \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility

# All that is written goes to /tmp. It must allow executables, since native libraries unpack there.
USER 10001:10001
WORKDIR /tmp
EXPOSE 8080

# The launcher replaces itself with Java, which therefore gets SIGTERM and drains.
ENTRYPOINT ["/opt/octex/bin/octex"]
CMD ["--help"]
