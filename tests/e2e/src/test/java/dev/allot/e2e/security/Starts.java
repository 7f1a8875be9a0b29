package dev.allot.e2e.security;

import dev.allot.scheduler.followers.notices.NoticeSettings;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;

/** Starts the parts of a scheduler that read secrets, with each of some bad settings in turn. */
@EnableConfigurationProperties(NoticeSettings.class)
@ImportAutoConfiguration({DataSourceAutoConfiguration.class, FlywayAutoConfiguration.class})
public final class Starts {
  public static void main(String[] settings) {
    for (String setting : settings) {
      try {
        new SpringApplicationBuilder(Starts.class)
            .web(WebApplicationType.NONE)
            .properties("spring.config.name=platform,scheduler", "allot.service=scheduler")
            .run(setting);
        System.exit(1);
      } catch (RuntimeException _) {
        // Spring has logged why.
      }
    }
    System.exit(0);
  }
}
