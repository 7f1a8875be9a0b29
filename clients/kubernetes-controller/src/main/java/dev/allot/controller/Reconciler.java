package dev.allot.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.v1.Claim;
import dev.allot.api.v1.ListClaimsResponse;
import dev.allot.cli.client.ApiException;
import dev.allot.cli.client.Settings;
import dev.allot.cli.documents.Document;
import dev.allot.cli.documents.Kind;
import dev.allot.cli.documents.Plan;
import dev.allot.cli.documents.YamlReader;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.SyntaxException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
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

  private final Resources resources;
  private final Map<String, String> environment;
  private final Semaphore news = new Semaphore(0);

  /** The generation in force of each resource, by uid. After a restart all are applied again. */
  private final Map<String, Long> applied = new HashMap<>();

  private Set<String> swept = Set.of("");

  Reconciler(Resources resources, Map<String, String> environment) {
    this.resources = resources;
    this.environment = environment;
  }

  void wake() {
    news.release();
  }

  void run() throws InterruptedException {
    long pause = FIRST_PAUSE_SECONDS;
    while (true) {
      news.drainPermits();
      boolean settled = pass();
      boolean woken = news.tryAcquire(settled ? Long.MAX_VALUE : pause, TimeUnit.SECONDS);
      pause = woken ? FIRST_PAUSE_SECONDS : Math.min(LONGEST_PAUSE_SECONDS, pause * 2);
    }
  }

  private boolean pass() {
    List<GenericKubernetesResource> all = resources.all();
    applied
        .keySet()
        .retainAll(all.stream().map(one -> one.getMetadata().getUid()).collect(Collectors.toSet()));
    try {
      sweep(all);
      boolean settled = true;
      for (GenericKubernetesResource resource : all) {
        if (!Objects.equals(
            applied.get(resource.getMetadata().getUid()), resource.getMetadata().getGeneration())) {
          settled &= follow(resource);
        }
      }
      return settled;
    } catch (CommandException failure) {
      LOG.warn("The cluster is not following its custom resources: {}", failure.getMessage());
      return false;
    }
  }

  /**
   * A resource that went without its finalizer leaves its setting, which others may then change.
   */
  private void sweep(List<GenericKubernetesResource> all) {
    Set<String> sources = all.stream().map(resources::source).collect(Collectors.toSet());
    if (!sources.containsAll(swept)) {
      claims()
          .filter(
              claim ->
                  claim.getSource().startsWith(resources.sourcePrefix())
                      && !sources.contains(claim.getSource()))
          .forEach(this::release);
    }
    swept = sources;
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
      } catch (CommandException | SyntaxException refusal) {
        boolean outage =
            refusal instanceof CommandException failure
                && failure.exitStatus() == CommandException.OUTAGE;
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
    ByteArrayOutputStream warnings = new ByteArrayOutputStream();
    Shell shell = shell(warnings);
    Plan plan = Plan.replacing(YamlReader.read(resources.text(resource), "spec", shell.now()));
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
              throw new CommandException(
                  "The default is " + rival + ". Set its isDefault to false first.");
            });
    new Settings(shell).put(path(claim), claim);
    try {
      plan.apply(shell);
    } catch (CommandException refusal) {
      // A resource that was never in force must not lock, or take with it, a setting made by hand.
      if (!Resources.isHeld(resource) && !applied.containsKey(resource.getMetadata().getUid())) {
        release(claim);
      }
      throw refusal;
    }
    resources.hold(resource, true);
    resources.setStatus(
        resource, true, "Applied", warnings.toString(UTF_8).replace("controller: ", "").strip());
    LOG.info("Applied {}", claim.getSource());
  }

  /** Only a setting that this resource has claimed goes with it. */
  private void remove(GenericKubernetesResource resource) {
    for (Claim claim :
        claims().filter(one -> one.getSource().equals(resources.source(resource))).toList()) {
      try {
        if (!Resources.keepsSetting(resource)) {
          settings().delete(Settings.path(Kind.named(claim.getKind()).path(), claim.getName()));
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
    return settings().get(CLAIMS, ListClaimsResponse.getDefaultInstance()).getClaimsList().stream();
  }

  private void release(Claim claim) {
    settings().delete(path(claim));
  }

  private Settings settings() {
    return new Settings(shell(OutputStream.nullOutputStream()));
  }

  private Shell shell(OutputStream warnings) {
    return new Shell(
        "controller",
        environment,
        Path.of("/"),
        InputStream.nullInputStream(),
        new PrintStream(OutputStream.nullOutputStream(), false, UTF_8),
        new PrintStream(warnings, true, UTF_8),
        () -> false);
  }

  private static String path(Claim claim) {
    return Settings.path(CLAIMS + "/" + claim.getKind(), claim.getName());
  }

  /** A place in a file means nothing for a resource. */
  private static String cause(RuntimeException refusal) {
    Throwable cause = refusal.getCause() instanceof ApiException answer ? answer : refusal;
    return String.valueOf(cause.getMessage()).replaceFirst("^spec:1: document 1[,:] ", "");
  }
}
