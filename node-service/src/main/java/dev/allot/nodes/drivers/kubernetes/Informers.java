package dev.allot.nodes.drivers.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Opens Kubernetes informers that cache only the keys and labels of the objects. Each handler keeps
 * what it needs of them.
 */
final class Informers {
  private static final long PAGE = 500;

  private final KubernetesClient client;
  private final List<SharedIndexInformer<?>> informers = new CopyOnWriteArrayList<>();
  private volatile boolean stopped;

  Informers(KubernetesClient client) {
    this.client = client;
  }

  /** Returns once the handlers have had all that exists now, and its watch is open. */
  <T extends HasMetadata> void open(
      Informable<T> source, Class<T> type, Consumer<T> changed, Consumer<T> deleted)
      throws InterruptedException {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    AtomicBoolean opening = new AtomicBoolean(true);
    Semaphore handled = new Semaphore(0);
    SharedIndexInformer<T> informer =
        source
            .withLimit(PAGE)
            .runnableInformer(0)
            .itemStore(
                new ReducedStateItemStore<>(
                    ReducedStateItemStore.NAME_KEY_STATE,
                    type,
                    client.getKubernetesSerialization(),
                    // A deletion that the watch missed is told with what is kept here.
                    "metadata.labels"))
            .exceptionHandler((started, _) -> started);
    informer.addEventHandler(
        new ResourceEventHandler<>() {
          @Override
          public void onAdd(T added) {
            changed.accept(added);
            if (opening.get()) {
              seen.add(Cache.metaNamespaceKeyFunc(added));
              handled.release();
            }
          }

          @Override
          public void onUpdate(T before, T after) {
            changed.accept(after);
          }

          @Override
          public void onDelete(T last, boolean missed) {
            deleted.accept(last);
          }
        });
    informer.run();
    informers.add(informer);
    if (stopped) {
      informer.close();
    }
    // Handlers run behind the store, on a thread of their own.
    for (String key : informer.getStore().listKeys()) {
      while (!seen.contains(key)) {
        handled.acquire();
      }
    }
    opening.set(false);
    seen.clear();
  }

  boolean areWatching() {
    return informers.stream().allMatch(SharedIndexInformer::isWatching);
  }

  void stop() {
    stopped = true;
    informers.forEach(SharedIndexInformer::close);
  }
}
