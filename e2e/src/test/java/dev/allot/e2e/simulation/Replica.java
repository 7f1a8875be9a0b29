package dev.allot.e2e.simulation;

import dev.allot.platform.lease.Lease;

/** A process that can be killed, frozen and started again. */
abstract class Replica {
  protected final World world;
  protected World.Life life;
  private long leaseHangsUntil;

  Replica(World world) {
    this.world = world;
  }

  /** Makes all of the process's memory anew. */
  protected abstract void boot();

  final void start() {
    life = world.newLife();
    boot();
  }

  final void crash() {
    if (life.alive) {
      life.alive = false;
      world.after(world.random.nextInt(10_000), this::start);
    }
  }

  /** May outlast the lease, so that the process wakes up deposed and does not know it. */
  final void freeze() {
    life.frozenUntil = world.now + world.random.nextInt(15_000);
  }

  /** The lease's query hangs, so the process goes on working after it has been deposed. */
  final void hangLease() {
    leaseHangsUntil = world.now + world.random.nextInt(60_000);
  }

  protected final void tendLease(Lease lease) {
    life.every(
        1000,
        () -> {
          if (world.now >= leaseHangsUntil) {
            lease.tick(world.now);
          }
        });
  }
}
