# Run with: promtool test rules rules-test.yaml
# A cluster in the namespace "ill" raises each alert after its delay. One in "well" never does.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: AllotServiceAbsent
    interval: 1m
    input_series:
      - {series: 'allot_build_info{service="scheduler", instance="a"}', values: 1x4 stale}
      - {series: 'allot_build_info{service="scheduler", instance="b"}', values: 1x15}
      - {series: 'allot_build_info{service="nodes"}', values: 1x4 stale}
      - {series: 'allot_build_info{service="accounting"}', values: 1x4 stale}
    promql_expr_test:
      - expr: &AllotServiceAbsent 'count without (alertname, alertstate) (ALERTS{alertname="AllotServiceAbsent", alertstate="firing"})'
        eval_time: 7m
        exp_samples: []
      - expr: *AllotServiceAbsent
        eval_time: 10m
        exp_samples:
          - {labels: '{service="accounting", severity="critical"}', value: 1}
          - {labels: '{service="nodes", severity="critical"}', value: 1}

  - name: AllotNoLeader
    interval: 1m
    input_series:
      - {series: 'allot_scheduler_leading{namespace="ill", service="scheduler", instance="a"}', values: 1x4 0x10}
      - {series: 'allot_scheduler_leading{namespace="ill", service="scheduler", instance="b"}', values: 0x15}
      - {series: 'allot_nodes_leading{namespace="ill", service="nodes", instance="a"}', values: 1x4 0x10}
      - {series: 'allot_nodes_leading{namespace="ill", service="nodes", instance="b"}', values: 0x15}
      - {series: 'allot_scheduler_leading{namespace="well", service="scheduler", instance="a"}', values: 1x4 0x10}
      - {series: 'allot_scheduler_leading{namespace="well", service="scheduler", instance="b"}', values: 0x5 1x10}
      - {series: 'allot_nodes_leading{namespace="well", service="nodes", instance="a"}', values: 1x15}
    promql_expr_test:
      - expr: &AllotNoLeader 'count without (alertname, alertstate) (ALERTS{alertname="AllotNoLeader", alertstate="firing"})'
        eval_time: 6m
        exp_samples: []
      - expr: *AllotNoLeader
        eval_time: 7m
        exp_samples:
          - {labels: '{namespace="ill", service="scheduler", severity="critical"}', value: 1}
          - {labels: '{namespace="ill", service="nodes", severity="critical"}', value: 1}

  - name: AllotTwoLeaders
    interval: 1m
    input_series:
      - {series: 'allot_scheduler_leading{namespace="ill", service="scheduler", instance="a"}', values: 1x15}
      - {series: 'allot_scheduler_leading{namespace="ill", service="scheduler", instance="b"}', values: 0x4 1x10}
      - {series: 'allot_nodes_leading{namespace="ill", service="nodes", instance="a"}', values: 1x15}
      - {series: 'allot_nodes_leading{namespace="ill", service="nodes", instance="b"}', values: 0x4 1x10}
      - {series: 'allot_scheduler_leading{namespace="well", service="scheduler", instance="a"}', values: 1x4 0x10}
      - {series: 'allot_scheduler_leading{namespace="well", service="scheduler", instance="b"}', values: 0x5 1x10}
      - {series: 'allot_nodes_leading{namespace="well", service="nodes", instance="a"}', values: 1x15}
    promql_expr_test:
      - expr: &AllotTwoLeaders 'count without (alertname, alertstate) (ALERTS{alertname="AllotTwoLeaders", alertstate="firing"})'
        eval_time: 6m
        exp_samples: []
      - expr: *AllotTwoLeaders
        eval_time: 7m
        exp_samples:
          - {labels: '{namespace="ill", service="scheduler", severity="critical"}', value: 1}
          - {labels: '{namespace="ill", service="nodes", severity="critical"}', value: 1}

  - name: AllotOutboxLag
    interval: 1m
    input_series:
      - {series: 'allot_outbox_lag_seconds{namespace="ill", instance="a"}', values: 0+60x10}
      - {series: 'allot_outbox_lag_seconds{namespace="ill", instance="b"}', values: 0x10}
      - {series: 'allot_outbox_lag_seconds{namespace="well", instance="a"}', values: 200x10}
      - {series: 'allot_outbox_lag_seconds{namespace="well", instance="b"}', values: 200x10}
    promql_expr_test:
      - expr: &AllotOutboxLag 'count without (alertname, alertstate) (ALERTS{alertname="AllotOutboxLag", alertstate="firing"})'
        eval_time: 6m
        exp_samples: []
      - expr: *AllotOutboxLag
        eval_time: 7m
        exp_samples:
          - {labels: '{namespace="ill", severity="warning"}', value: 1}

  - name: AllotAccountsFailing
    interval: 1m
    input_series:
      - {series: 'allot_accounts_failing{namespace="ill", instance="a"}', values: 1x10}
      - {series: 'allot_accounts_failing{namespace="ill", instance="b"}', values: 0x10}
      - {series: 'allot_accounts_failing{namespace="well", instance="a"}', values: 1x2 0x8}
    promql_expr_test:
      - expr: &AllotAccountsFailing 'count without (alertname, alertstate) (ALERTS{alertname="AllotAccountsFailing", alertstate="firing"})'
        eval_time: 4m
        exp_samples: []
      - expr: *AllotAccountsFailing
        eval_time: 6m
        exp_samples:
          - {labels: '{namespace="ill", severity="warning"}', value: 1}

  - name: AllotSlowCommits
    interval: 1m
    input_series:
      - {series: 'allot_scheduler_commit_seconds_bucket{namespace="ill", le="0.5"}', values: 0+80x15}
      - {series: 'allot_scheduler_commit_seconds_bucket{namespace="ill", le="1.0"}', values: 0+100x15}
      - {series: 'allot_scheduler_commit_seconds_bucket{namespace="ill", le="+Inf"}', values: 0+100x15}
      - {series: 'allot_scheduler_commit_seconds_bucket{namespace="well", le="0.5"}', values: 0+95x15}
      - {series: 'allot_scheduler_commit_seconds_bucket{namespace="well", le="1.0"}', values: 0+100x15}
      - {series: 'allot_scheduler_commit_seconds_bucket{namespace="well", le="+Inf"}', values: 0+100x15}
    promql_expr_test:
      - expr: &AllotSlowCommits 'count without (alertname, alertstate) (ALERTS{alertname="AllotSlowCommits", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - expr: *AllotSlowCommits
        eval_time: 12m
        exp_samples:
          - {labels: '{namespace="ill", severity="warning"}', value: 1}

  - name: AllotSlowPasses
    interval: 1m
    input_series:
      - {series: 'allot_scheduler_pass_seconds_bucket{namespace="ill", le="1.0"}', values: 0+80x15}
      - {series: 'allot_scheduler_pass_seconds_bucket{namespace="ill", le="5.0"}', values: 0+100x15}
      - {series: 'allot_scheduler_pass_seconds_bucket{namespace="ill", le="+Inf"}', values: 0+100x15}
      - {series: 'allot_scheduler_pass_seconds_bucket{namespace="well", le="1.0"}', values: 0+95x15}
      - {series: 'allot_scheduler_pass_seconds_bucket{namespace="well", le="5.0"}', values: 0+100x15}
      - {series: 'allot_scheduler_pass_seconds_bucket{namespace="well", le="+Inf"}', values: 0+100x15}
    promql_expr_test:
      - expr: &AllotSlowPasses 'count without (alertname, alertstate) (ALERTS{alertname="AllotSlowPasses", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - expr: *AllotSlowPasses
        eval_time: 12m
        exp_samples:
          - {labels: '{namespace="ill", severity="warning"}', value: 1}

  - name: AllotNodesSilent
    interval: 1m
    input_series:
      - {series: 'allot_nodes{namespace="ill", state="idle"}', values: 88x15}
      - {series: 'allot_nodes{namespace="ill", state="not_responding"}', values: 6x15}
      - {series: 'allot_nodes{namespace="ill", state="down"}', values: 6x15}
      - {series: 'allot_nodes{namespace="well", state="idle"}', values: 50x15}
      - {series: 'allot_nodes{namespace="well", state="drained"}', values: 45x15}
      - {series: 'allot_nodes{namespace="well", state="down"}', values: 5x15}
    promql_expr_test:
      - expr: &AllotNodesSilent 'count without (alertname, alertstate) (ALERTS{alertname="AllotNodesSilent", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - expr: *AllotNodesSilent
        eval_time: 11m
        exp_samples:
          - {labels: '{namespace="ill", severity="warning"}', value: 1}

  - name: AllotNodesCutOff
    interval: 1m
    input_series:
      - {series: 'allot_nodes_cut_off{namespace="ill", instance="leader"}', values: 0 40x5}
      - {series: 'allot_nodes_cut_off{namespace="ill", instance="standby"}', values: 0x6}
      - {series: 'allot_nodes_cut_off{namespace="well", instance="leader"}', values: 0 40 0x4}
    promql_expr_test:
      - expr: &AllotNodesCutOff 'count without (alertname, alertstate) (ALERTS{alertname="AllotNodesCutOff", alertstate="firing"})'
        eval_time: 2m
        exp_samples: []
      - expr: *AllotNodesCutOff
        eval_time: 4m
        exp_samples:
          - {labels: '{namespace="ill", severity="critical"}', value: 1}

  - name: AllotManagerDown
    interval: 1m
    input_series:
      - {series: 'allot_manager_down{namespace="ill", manager="torque", instance="leader"}', values: 0 0 1x5}
      - {series: 'allot_manager_down{namespace="ill", manager="torque", instance="standby"}', values: 0x7}
      - {series: 'allot_manager_down{namespace="ill", manager="flexlm", instance="leader"}', values: 0x7}
    promql_expr_test:
      - expr: &AllotManagerDown 'count without (alertname, alertstate) (ALERTS{alertname="AllotManagerDown", alertstate="firing"})'
        eval_time: 2m
        exp_samples: []
      - expr: *AllotManagerDown
        eval_time: 4m
        exp_samples:
          - {labels: '{namespace="ill", manager="torque", severity="warning"}', value: 1}

  - name: AllotCertificateExpiring
    interval: 1m
    input_series:
      - {series: 'allot_certificate_expiry_seconds{namespace="ill", service="nodes", instance="a"}', values: 1728000x15}
      - {series: 'allot_certificate_expiry_seconds{namespace="ill", service="nodes", instance="b"}', values: 7776000x15}
      - {series: 'allot_certificate_expiry_seconds{namespace="well", service="nodes", instance="a"}', values: 1900800x15}
    promql_expr_test:
      - expr: &AllotCertificateExpiring 'count without (alertname, alertstate) (ALERTS{alertname="AllotCertificateExpiring", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - expr: *AllotCertificateExpiring
        eval_time: 11m
        exp_samples:
          - {labels: '{namespace="ill", service="nodes", severity="warning"}', value: 1}

  - name: AllotCallsFailing
    interval: 1m
    input_series:
      - {series: 'grpc_server_seconds_count{namespace="ill", service="scheduler", rpc_service="allot.v1.JobService", rpc_type="UNARY", grpc_status_code="OK"}', values: 0+90x15}
      - {series: 'grpc_server_seconds_count{namespace="ill", service="scheduler", rpc_service="allot.v1.JobService", rpc_type="UNARY", grpc_status_code="UNAVAILABLE"}', values: 0+10x15}
      - {series: 'grpc_server_seconds_count{namespace="well", service="scheduler", rpc_service="allot.v1.JobService", rpc_type="UNARY", grpc_status_code="OK"}', values: 0+50x15}
      - {series: 'grpc_server_seconds_count{namespace="well", service="scheduler", rpc_service="allot.v1.JobService", rpc_type="UNARY", grpc_status_code="NOT_FOUND"}', values: 0+49x15}
      - {series: 'grpc_server_seconds_count{namespace="well", service="scheduler", rpc_service="allot.v1.JobService", rpc_type="UNARY", grpc_status_code="INTERNAL"}', values: 0+1x15}
    promql_expr_test:
      - expr: &AllotCallsFailing 'count without (alertname, alertstate) (ALERTS{alertname="AllotCallsFailing", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - expr: *AllotCallsFailing
        eval_time: 12m
        exp_samples:
          - {labels: '{namespace="ill", service="scheduler", severity="warning"}', value: 1}

  - name: AllotDatabaseConnectionsFailing
    interval: 1m
    input_series:
      - {series: 'allot_build_info{namespace="ill", service="scheduler", instance="a"}', values: 1x20}
      - {series: 'allot_build_info{namespace="well", service="scheduler", instance="a"}', values: 1x20}
      - {series: 'hikaricp_connections_timeout_total{namespace="ill", service="scheduler", instance="a"}', values: 0+1x20}
      - {series: 'hikaricp_connections_timeout_total{namespace="well", service="scheduler", instance="a"}', values: 0 3x20}
      - {series: 'hikaricp_connections_timeout_total{namespace="well", service="not-allot", instance="z"}', values: 0+1x20}
    promql_expr_test:
      - expr: &AllotDatabaseConnectionsFailing 'count without (alertname, alertstate) (ALERTS{alertname="AllotDatabaseConnectionsFailing", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - expr: *AllotDatabaseConnectionsFailing
        eval_time: 12m
        exp_samples:
          - {labels: '{namespace="ill", service="scheduler", severity="warning"}', value: 1}

  - name: AllotHeapNearlyFull
    interval: 1m
    input_series:
      - {series: 'allot_build_info{namespace="ill", service="scheduler", instance="a"}', values: 1x20}
      - {series: 'allot_build_info{namespace="well", service="scheduler", instance="a"}', values: 1x20}
      - {series: 'jvm_gc_live_data_size_bytes{namespace="ill", service="scheduler", instance="a"}', values: 95x20}
      - {series: 'jvm_gc_max_data_size_bytes{namespace="ill", service="scheduler", instance="a"}', values: 100x20}
      - {series: 'jvm_gc_live_data_size_bytes{namespace="well", service="scheduler", instance="a"}', values: 80x20}
      - {series: 'jvm_gc_max_data_size_bytes{namespace="well", service="scheduler", instance="a"}', values: 100x20}
      - {series: 'jvm_gc_live_data_size_bytes{namespace="well", service="not-allot", instance="z"}', values: 95x20}
      - {series: 'jvm_gc_max_data_size_bytes{namespace="well", service="not-allot", instance="z"}', values: 100x20}
    promql_expr_test:
      - expr: &AllotHeapNearlyFull 'count without (alertname, alertstate) (ALERTS{alertname="AllotHeapNearlyFull", alertstate="firing"})'
        eval_time: 14m
        exp_samples: []
      - expr: *AllotHeapNearlyFull
        eval_time: 16m
        exp_samples:
          - {labels: '{namespace="ill", service="scheduler", severity="warning"}', value: 1}

  - name: AllotVersionsDiffer
    interval: 1m
    input_series:
      - {series: 'allot_build_info{namespace="ill", service="scheduler", version="1"}', values: 1x65}
      - {series: 'allot_build_info{namespace="ill", service="nodes", version="2"}', values: 1x65}
      - {series: 'allot_build_info{namespace="well", service="scheduler", version="1"}', values: 1x10 stale}
      - {series: 'allot_build_info{namespace="well", service="scheduler", version="2"}', values: 1x65}
      - {series: 'allot_build_info{namespace="well", service="nodes", version="2"}', values: 1x65}
    promql_expr_test:
      - expr: &AllotVersionsDiffer 'count without (alertname, alertstate) (ALERTS{alertname="AllotVersionsDiffer", alertstate="firing"})'
        eval_time: 59m
        exp_samples: []
      - expr: *AllotVersionsDiffer
        eval_time: 61m
        exp_samples:
          - {labels: '{namespace="ill", severity="warning"}', value: 1}
