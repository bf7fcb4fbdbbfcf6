grindgate_folder(config
  USES util model frameworks backend
  LIBRARIES ${libyaml-cpp}
  SOURCES builds.cpp config.cpp rules.cpp targets.cpp values.cpp writer.cpp yaml.cpp)
grindgate_embed(grindgate_config "${PROJECT_SOURCE_DIR}/config/defaults.yml")
