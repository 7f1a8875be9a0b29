package dev.allot.e2e.simulation;

/** A process that can be killed, frozen and started again. */
abstract class Replica {
  protected final World world;
  protected World.Life life;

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
}
