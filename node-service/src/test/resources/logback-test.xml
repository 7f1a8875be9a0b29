<configuration>
  <!-- The tests cause outages on purpose. -->
  <root level="OFF"/>
</configuration>
