# Prometheus alert rules. Each is worked out for each namespace, so that clusters which share a
# Prometheus are judged apart. Test them with: promtool test rules rules-test.yaml
groups:
  - name: allot
    rules:
      - alert: AllotServiceAbsent
        expr: |
          absent(allot_build_info{service="scheduler"})
          or absent(allot_build_info{service="nodes"})
          or absent(allot_build_info{service="accounting"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Prometheus reaches no replica of Allot's {{ $labels.service }} service.
          description: >-
            Run allot doctor. If it passes, the fault is in scraping: look at Prometheus's targets,
            the network policies, and that the scrape keeps Allot's own service label. Otherwise
            read the service's log; a service that cannot reach PostgreSQL does not start. Running
            jobs go on. Without accounting, scheduling goes on too, and charges wait.

      - alert: AllotNoLeader
        expr: sum by (namespace, service) (allot_scheduler_leading or allot_nodes_leading) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of Allot's {{ $labels.service }} service leads.
          description: >-
            No job starts or ends until one does, and running jobs go on. The lead is a lease in
            PostgreSQL, so check that the database runs, takes writes and has disk space. Then read
            the replicas' logs for one that takes the lease and fails to load its state, as it does
            with too small a heap.

      - alert: AllotTwoLeaders
        expr: sum by (namespace, service) (allot_scheduler_leading or allot_nodes_leading) > 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Several replicas of Allot's {{ $labels.service }} service say that they lead.
          description: >-
            On one database only the newest leader can write, so check that all replicas have the
            same database URL, and that a failover has not left two writable PostgreSQL servers.
            Stop the replicas that use the wrong one. A replica that is scraped twice, or two
            clusters without different namespace labels, also raise this alert.

      - alert: AllotOutboxLag
        expr: max by (namespace) (allot_outbox_lag_seconds) > 300
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Charges have waited for {{ $value | humanizeDuration }} to reach the ledger.
          description: >-
            No charge is lost, but usage reports and awards fall behind. Run allot doctor, and
            look for "Charges wait in the outbox" in the scheduler's log, which gives the cause.
            Once the accounting service answers, the charges go by themselves. Do not empty the
            outbox.

      - alert: AllotAccountsFailing
        expr: max by (namespace) (allot_accounts_failing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The scheduler cannot read accounts from the accounting service.
          description: >-
            Jobs are admitted and ranked by the accounts last read, so new members and awards have
            no effect. The scheduler's log gives the cause. Bring the accounting service back. If
            its schema alone was restored from a backup, the scheduler refuses the older tree until
            you run DELETE FROM scheduler.accounts.

      - alert: AllotSlowCommits
        expr: |
          histogram_quantile(0.9,
            sum by (namespace, le) (rate(allot_scheduler_commit_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A tenth of the scheduler's commits take over {{ $value | humanizeDuration }}.
          description: >-
            Every submission, start and end waits for a commit. Look at the latency of the disk
            that holds PostgreSQL's write-ahead log, at any synchronous standby, and in
            pg_stat_activity for locks and long transactions. Do not turn fsync off: a power cut
            would lose jobs.

      - alert: AllotSlowPasses
        expr: |
          histogram_quantile(0.9,
            sum by (namespace, le) (rate(allot_scheduler_pass_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A tenth of the scheduler's passes take over {{ $value | humanizeDuration }}.
          description: >-
            Submissions and starts queue behind each pass. Look at the leader's CPU and heap on the
            control plane dashboard, and give it more if it is throttled or short of memory. If the
            queue has grown suddenly, find whose jobs they are with squeue, and limit how many one
            user may submit.

      - alert: AllotNodesSilent
        expr: |
          sum by (namespace) (allot_nodes{state=~"not_responding|down"})
            / sum by (namespace) (allot_nodes) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the nodes are silent or down."
          description: >-
            Run allot nodes to see which. If they share a rack or a switch, look there. If they are
            scattered, read an agent's log: an expired token or certificate, or a changed address
            of the node service, silences many at once. Delete nodes that are gone for good, so
            that they no longer count.

      - alert: AllotNodesCutOff
        expr: sum by (namespace) (allot_nodes_cut_off) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} nodes fell silent together."
          description: >-
            Their jobs are kept, and none is requeued, because the network is the likelier cause. Restore
            the way to the node service, or fence the nodes that you know are dead.

      - alert: AllotManagerDown
        expr: max by (namespace, manager) (allot_manager_down) == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The manager {{ $labels.manager }} has been failing for its fail time."
          description: >-
            Run allot managers for its last error, and try that script by hand as the node
            service's user. Its jobs are kept. While its queries fail, its nodes take no new jobs.
      - alert: AllotCertificateExpiring
        expr: min by (namespace, service) (allot_certificate_expiry_seconds) - time() < 21 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A certificate of Allot's {{ $labels.service }} service has under 21 days left.
          description: >-
            When it or its authority's expires, services and agents can no longer connect. allot
            doctor gives the date. Replace the certificate's files, which the services read again
            by themselves. For an authority, follow docs/running/tls.md.

      - alert: AllotCallsFailing
        expr: |
          sum by (namespace, service) (rate(grpc_server_seconds_count{
            rpc_service=~"allot.*", rpc_type="UNARY",
            grpc_status_code=~"INTERNAL|UNKNOWN|UNAVAILABLE|DEADLINE_EXCEEDED|DATA_LOSS"}[5m]))
          / sum by (namespace, service) (rate(grpc_server_seconds_count{
            rpc_service=~"allot.*", rpc_type="UNARY"}[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls to Allot's {{ $labels.service }} service fail."
          description: >-
            Callers' own mistakes are not counted. Group grpc_server_seconds_count by rpc_method
            and grpc_status_code to see which calls fail. UNAVAILABLE means that a leader, the
            database or another service is away, and allot doctor says which. INTERNAL is a bug:
            report it with the stack trace from the service's log.

      - alert: AllotDatabaseConnectionsFailing
        expr: |
          sum by (namespace, service) (rate(hikaricp_connections_timeout_total[5m])
            and on (namespace, instance) allot_build_info) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Allot's {{ $labels.service }} service waits in vain for database connections.
          description: >-
            Run allot doctor, which says whether PostgreSQL answers and how many of its connections
            are in use. If few are free, raise max_connections: each replica takes up to 12. If
            many are, slow queries hold the service's own pool; find them in pg_stat_activity.

      - alert: AllotHeapNearlyFull
        expr: |
          max by (namespace, service) (jvm_gc_live_data_size_bytes / jvm_gc_max_data_size_bytes
            and on (namespace, instance) allot_build_info) > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Live data fills {{ $value | humanizePercentage }} of the heap of Allot's {{ $labels.service }} service.
          description: >-
            Give every replica of the service more memory, the standby first: it must hold the same
            state when it takes over. The scheduler's heap grows with the number of pending and
            running jobs, which allot.scheduler.max-active-jobs limits.

      - alert: AllotVersionsDiffer
        expr: count by (namespace) (count by (namespace, version) (allot_build_info)) > 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Allot's services have run different versions for an hour.
          description: >-
            An upgrade has stalled. The control plane dashboard shows each service's versions. Find
            the replica that does not become ready, read its log, and finish the upgrade.
