<script setup>
import { setTitle } from "../shared.js";

setTitle("Seite nicht gefunden");
</script>

<template>
  <el-result icon="warning" title="Seite nicht gefunden" sub-title="Diese Adresse gibt es leider nicht.">
    <template #extra><el-button type="primary" @click="$router.push('/')">Zur Startseite</el-button></template>
  </el-result>
</template>
