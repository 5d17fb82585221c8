FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv --without-pip /app && pip --python /app/bin/python install --no-cache-dir /source

FROM python:3.13-slim
COPY --from=build /app /app
RUN useradd --system --uid 10001 cards && install -d -o cards /data && install -d -o cards -m 700 /backups
USER 10001
ENV PATH=/app/bin:$PATH FOUR_COLORS_STORE=/data/four-colors.db
# This is the default for SQLite. It is named so that a store in Redis is backed up too.
ENV FOUR_COLORS_BACKUP_DIR=/data/backups
# The container's own address is of no use to friends.
ENV FOUR_COLORS_LAN_LINKS=false
VOLUME /data
EXPOSE 8000
CMD ["four-colors", "serve"]
