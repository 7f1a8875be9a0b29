# A cluster for trials, on one machine. See docs/running/images.md.
#   docker compose -f docker/compose.yaml run --rm shell
name: allot

x-build: &build
  context: ..
  dockerfile: docker/Dockerfile

x-confined: &confined
  read_only: true
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *confined
  restart: unless-stopped
  mem_limit: 1g
  depends_on:
    postgres: {condition: service_healthy}

x-settings: &settings
  SERVER_ADDRESS: 0.0.0.0
  ALLOT_AUTH_KEYS: /public
  ALLOT_AUTH_TLS: /tls
  SPRING_DATASOURCE_URL: jdbc:postgresql://postgres:5432/allot
  SPRING_DATASOURCE_USERNAME: allot
  SPRING_CONFIG_IMPORT: configtree:/database/

x-health: &health
  interval: 3s
  timeout: 5s
  start_period: 3m

x-agent: &agent
  <<: *confined
  build: {<<: *build, target: agent}
  restart: unless-stopped
  # Reaps the jobs' supervisors, which leave the agent.
  init: true
  depends_on:
    tokens: {condition: service_completed_successfully}

services:
  keys:
    <<: *confined
    build: {<<: *build, target: scheduler}
    # New volumes belong to root.
    user: "0:0"
    cap_add: [CHOWN, DAC_OVERRIDE]
    network_mode: none
    entrypoint: [bash, /scripts/make-keys]
    volumes:
      - ./scripts:/scripts:ro
      - signing:/signing
      - public:/public
      - tls:/tls
      - database:/database
      - token-allot:/tokens/allot
      - token-n1:/tokens/n1
      - token-n2:/tokens/n2

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: allot
      POSTGRES_PASSWORD_FILE: /database/spring.datasource.password
    volumes: ["database:/database:ro", "postgres:/var/lib/postgresql"]
    healthcheck: {<<: *health, test: [CMD, pg_isready, -h, 127.0.0.1, -U, allot]}
    depends_on:
      keys: {condition: service_completed_successfully}

  accounting:
    <<: *service
    build: {<<: *build, target: accounting}
    environment: *settings
    volumes: ["./scripts:/scripts:ro", "public:/public:ro", "tls:/tls:ro", "database:/database:ro"]
    healthcheck: {<<: *health, test: [CMD, bash, /scripts/is-ready, "6832"]}

  nodes:
    <<: *service
    build: {<<: *build, target: nodes}
    environment: *settings
    volumes: ["./scripts:/scripts:ro", "public:/public:ro", "tls:/tls:ro", "database:/database:ro"]
    healthcheck: {<<: *health, test: [CMD, bash, /scripts/is-ready, "6831"]}

  scheduler:
    <<: *service
    build: {<<: *build, target: scheduler}
    environment:
      <<: *settings
      ALLOT_AUTH_KEYS: /signing
    command:
      - --allot.scheduler.url=https://scheduler:6820
      - --allot.scheduler.node-service=nodes:6821
      - --allot.scheduler.accounting-service=accounting:6822
    volumes: ["./scripts:/scripts:ro", "signing:/signing:ro", "tls:/tls:ro", "database:/database:ro"]
    ports: ["127.0.0.1:6820:6820", "127.0.0.1:7820:7820"]
    healthcheck: {<<: *health, test: [CMD, bash, /scripts/is-ready, "6830"]}

  tokens:
    <<: *confined
    build: {<<: *build, target: scheduler}
    entrypoint: [bash, /scripts/make-tokens, n1, n2]
    environment:
      ALLOT_URL: https://scheduler:6820
      ALLOT_CA_FILE: /public/ca.crt
    volumes:
      - ./scripts:/scripts:ro
      - signing:/signing:ro
      - token-allot:/tokens/allot
      - token-n1:/tokens/n1
      - token-n2:/tokens/n2
      - public:/public:ro
    depends_on:
      accounting: {condition: service_healthy}
      nodes: {condition: service_healthy}
      scheduler: {condition: service_healthy}

  n1:
    <<: *agent
    hostname: n1
    command: [--node=n1, --step-address=n1, "--node-service=nodes:6821", --token-file=/token/token, --ca-file=/public/ca.crt, --cpus=2, --memory=2048]
    volumes: ["token-n1:/token:ro", "public:/public:ro", "spool-n1:/var/spool/allot", "home:/home/allot"]

  n2:
    <<: *agent
    hostname: n2
    command: [--node=n2, --step-address=n2, "--node-service=nodes:6821", --token-file=/token/token, --ca-file=/public/ca.crt, --cpus=2, --memory=2048]
    volumes: ["token-n2:/token:ro", "public:/public:ro", "spool-n2:/var/spool/allot", "home:/home/allot"]

  shell:
    <<: *confined
    profiles: [shell]
    build: {<<: *build, target: agent}
    entrypoint: [bash, /scripts/log-in]
    environment:
      ALLOT_URL: https://scheduler:6820
      ALLOT_CA_FILE: /public/ca.crt
    volumes: ["./scripts:/scripts:ro", "token-allot:/token:ro", "public:/public:ro", "home:/home/allot"]
    depends_on: [n1, n2, grafana]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/allot/alerts:/etc/prometheus/alerts:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    # Anyone on this machine may look, and there is no account with a known password.
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/allot.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/allot.yaml:ro
      - ../helm/allot/dashboards:/etc/grafana/allot:ro
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]

volumes:
  database:
  home:
  postgres:
  prometheus:
  public:
  signing:
  spool-n1:
  spool-n2:
  tls:
  token-allot:
  token-n1:
  token-n2:
