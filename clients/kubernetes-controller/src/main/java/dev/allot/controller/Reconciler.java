package dev.allot.controller;

import dev.allot.api.v1.Claim;
import dev.allot.api.v1.ListClaimsResponse;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.client.ClientException;
import dev.allot.client.apply.ApplyException;
import dev.allot.client.apply.ApplyPlan;
import dev.allot.client.apply.Document;
import dev.allot.client.apply.DocumentException;
import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.YamlReader;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies each custom resource that has changed, and keeps trying those that the cluster refuses.
 */
final class Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
  private static final String CLAIMS = "/v1/claims";
  private static final long FIRST_PAUSE_SECONDS = 1;
  private static final long LONGEST_PAUSE_SECONDS = 30;

  private final CustomResources resources;
  private final AllotClient allot;
  private final Semaphore changes = new Semaphore(0);

  /** The generation in force of each resource, by uid. After a restart all are applied again. */
  private final Map<String, Long> applied = new HashMap<>();

  private Set<String> knownSources = Set.of("");

  Reconciler(CustomResources resources, AllotClient allot) {
    this.resources = resources;
    this.allot = allot;
  }

  void wake() {
    changes.release();
  }

  void run() throws InterruptedException {
    long pause = FIRST_PAUSE_SECONDS;
    while (true) {
      changes.drainPermits();
      boolean settled = pass();
      boolean woken = changes.tryAcquire(settled ? Long.MAX_VALUE : pause, TimeUnit.SECONDS);
      pause = woken ? FIRST_PAUSE_SECONDS : Math.min(LONGEST_PAUSE_SECONDS, pause * 2);
    }
  }

  private boolean pass() {
    List<GenericKubernetesResource> all = resources.all();
    applied
        .keySet()
        .retainAll(all.stream().map(one -> one.getMetadata().getUid()).collect(Collectors.toSet()));
    try {
      releaseOrphanedClaims(all);
      boolean settled = true;
      for (GenericKubernetesResource resource : all) {
        if (!Objects.equals(
            applied.get(resource.getMetadata().getUid()), resource.getMetadata().getGeneration())) {
          settled &= follow(resource);
        }
      }
      return settled;
    } catch (ClientException failure) {
      LOG.warn("The cluster is not following its custom resources: {}", failure.getMessage());
      return false;
    }
  }

  /**
   * A resource that went without its finalizer leaves its setting, which others may then change.
   */
  private void releaseOrphanedClaims(List<GenericKubernetesResource> all) {
    Set<String> sources = all.stream().map(resources::source).collect(Collectors.toSet());
    if (!sources.containsAll(knownSources)) {
      claims()
          .filter(
              claim ->
                  claim.getSource().startsWith(resources.sourcePrefix())
                      && !sources.contains(claim.getSource()))
          .forEach(this::release);
    }
    knownSources = sources;
  }

  private boolean follow(GenericKubernetesResource resource) {
    boolean deleted = resource.getMetadata().getDeletionTimestamp() != null;
    try {
      try {
        if (deleted) {
          remove(resource);
        } else {
          apply(resource);
        }
      } catch (ClientException | SyntaxException refusal) {
        boolean outage = refusal instanceof ClientException failure && failure.isOutage();
        resources.setStatus(
            resource,
            false,
            outage ? "Unreachable" : deleted ? "StillNeeded" : "Refused",
            cause(refusal));
        return false;
      }
      applied.put(resource.getMetadata().getUid(), resource.getMetadata().getGeneration());
      return true;
    } catch (KubernetesClientException failure) {
      LOG.warn("Cannot update {}: {}", resources.source(resource), failure.getMessage());
      return false;
    }
  }

  private void apply(GenericKubernetesResource resource) {
    List<String> warnings = new ArrayList<>();
    ApplyPlan plan =
        ApplyPlan.replacing(
            YamlReader.read(
                resources.text(resource), "spec", ZonedDateTime.now(ZoneId.systemDefault())));
    Document document = plan.documents().getFirst();
    Claim claim =
        Claim.newBuilder()
            .setKind(document.kind().word())
            .setName(document.name())
            .setSource(resources.source(resource))
            .setMembers(document.stated().contains("members"))
            .build();
    resources
        .rivalDefault(resource)
        .ifPresent(
            rival -> {
              throw new ClientException(
                  "The default is " + rival + ". Set its isDefault to false first.");
            });
    allot.put(path(claim), claim);
    try {
      plan.apply(allot, _ -> {}, warning -> warnings.add("warning: " + Printable.line(warning)));
    } catch (ClientException refusal) {
      // A resource that was never in force must not lock, or take with it, a setting made by hand.
      if (!CustomResources.isHeld(resource)
          && !applied.containsKey(resource.getMetadata().getUid())) {
        release(claim);
      }
      throw refusal;
    }
    resources.hold(resource, true);
    resources.setStatus(resource, true, "Applied", String.join("\n", warnings));
    LOG.info("Applied {}", claim.getSource());
  }

  /** Only a setting that this resource has claimed goes with it. */
  private void remove(GenericKubernetesResource resource) {
    for (Claim claim :
        claims().filter(one -> one.getSource().equals(resources.source(resource))).toList()) {
      try {
        if (!CustomResources.keepsSetting(resource)) {
          allot.delete(
              AllotClient.path(SettingKind.named(claim.getKind()).path(), claim.getName()));
          LOG.info("Deleted {} {}", claim.getKind(), claim.getName());
        }
      } catch (ApiException e) {
        if (!e.isNotFound()) {
          throw e;
        }
      }
      release(claim);
    }
    resources.hold(resource, false);
  }

  private Stream<Claim> claims() {
    return allot.get(CLAIMS, ListClaimsResponse.getDefaultInstance()).getClaimsList().stream();
  }

  private void release(Claim claim) {
    allot.delete(path(claim));
  }

  private static String path(Claim claim) {
    return AllotClient.path(CLAIMS + "/" + claim.getKind(), claim.getName());
  }

  /** The message for a resource's status, which has no file or line to name. */
  private static String cause(RuntimeException refusal) {
    return switch (refusal) {
      case ApplyException failure -> failure.reason().getMessage();
      case DocumentException fault -> fault.problem();
      default -> String.valueOf(refusal.getMessage());
    };
  }
}
