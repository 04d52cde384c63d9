# POSTGRES_PASSWORD goes into a URL, so keep it to letters and digits.
services:
  millwright:
    build: .
    environment:
      MILLWRIGHT_DATABASE_URL: postgres://millwright:${POSTGRES_PASSWORD:?set it in .env}@postgres/millwright
      # These are taken from the shell or from .env, where they are set.
      MILLWRIGHT_EMBEDDINGS: ${MILLWRIGHT_EMBEDDINGS:-}
      MILLWRIGHT_EMBEDDINGS_MODEL: ${MILLWRIGHT_EMBEDDINGS_MODEL:-}
      MILLWRIGHT_EMBEDDINGS_KEY: ${MILLWRIGHT_EMBEDDINGS_KEY:-}
      MILLWRIGHT_OIDC_ISSUER: ${MILLWRIGHT_OIDC_ISSUER:-}
      MILLWRIGHT_OIDC_CLIENT_ID: ${MILLWRIGHT_OIDC_CLIENT_ID:-}
      MILLWRIGHT_OIDC_CLIENT_SECRET: ${MILLWRIGHT_OIDC_CLIENT_SECRET:-}
      MILLWRIGHT_OIDC_ROLES: ${MILLWRIGHT_OIDC_ROLES:-}
      MILLWRIGHT_OIDC_GROUPS_CLAIM: ${MILLWRIGHT_OIDC_GROUPS_CLAIM:-}
      MILLWRIGHT_PASSWORDS: ${MILLWRIGHT_PASSWORDS:-}
      HF_ENDPOINT: ${HF_ENDPOINT:-}
      HF_TOKEN: ${HF_TOKEN:-}
      HTTPS_PROXY: ${HTTPS_PROXY:-}
      HTTP_PROXY: ${HTTP_PROXY:-}
      NO_PROXY: ${NO_PROXY:-}
    ports:
      - 127.0.0.1:8081:8081
    volumes:
      - caches:/data
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    restart: unless-stopped
    # Calls in flight get 35 seconds to finish.
    stop_grace_period: 40s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: millwright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets the database up answers on its socket and then stops.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, millwright]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  caches:
  database:
