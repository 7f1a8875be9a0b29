package dev.allot.platform;

import org.springframework.boot.builder.SpringApplicationBuilder;

/** Starts a service with the shared default settings, which its own override. */
public final class Services {
  private Services() {}

  /**
   * An application that reads {@code platform.yaml} and then {@code NAME.yaml}. The files are named
   * apart because several services may share one class path.
   */
  public static SpringApplicationBuilder application(Class<?> source, String name) {
    return new SpringApplicationBuilder(source, PlatformConfiguration.class)
        .main(source)
        .initializers(new ImpliedSettings())
        .properties("spring.config.name=platform," + name, "allot.service=" + name);
  }
}
