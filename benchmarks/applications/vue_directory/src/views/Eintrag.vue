<script setup>
import { ref } from "vue";
import { load, setTitle } from "../shared.js";
import Fehler from "./Fehler.vue";

const props = defineProps({ source: String });
const entry = ref();
load(props.source).then((data) => {
  entry.value = data;
  if (data) setTitle(data.title);
});
</script>

<template>
  <article v-if="entry">
    <h1>{{ entry.title }}</h1>
    <el-tag v-if="entry.info">{{ entry.info }}</el-tag>
    <p v-for="text in entry.paragraphs" :key="text">{{ text }}</p>
    <p v-if="entry.link">Siehe auch: <router-link :to="entry.link.to">{{ entry.link.label }}</router-link></p>
  </article>
  <Fehler v-else-if="entry === null" />
  <el-skeleton v-else />
</template>
