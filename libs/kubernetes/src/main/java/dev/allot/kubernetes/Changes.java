package dev.allot.kubernetes;

import io.fabric8.kubernetes.client.informers.ResourceEventHandler;

/** Tells of every change that an informer sees, without saying what it was. */
public record Changes<T>(Runnable listener) implements ResourceEventHandler<T> {
  @Override
  public void onAdd(T added) {
    listener.run();
  }

  @Override
  public void onUpdate(T before, T after) {
    listener.run();
  }

  @Override
  public void onDelete(T last, boolean missed) {
    listener.run();
  }
}
