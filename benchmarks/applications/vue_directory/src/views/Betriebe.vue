<script setup>
import { computed, ref } from "vue";
import { load } from "../shared.js";

const SIZE = 8;
const all = ref([]);
const page = ref(1);
const rows = computed(() => all.value.slice((page.value - 1) * SIZE, page.value * SIZE));
load("betriebe").then((data) => (all.value = data));
</script>

<template>
  <h1>Betriebe</h1>
  <el-table v-loading="!all.length" :data="rows">
    <el-table-column label="Name">
      <template #default="{ row }"><router-link :to="`/betriebe/${row.slug}`">{{ row.title }}</router-link></template>
    </el-table-column>
    <el-table-column prop="info" label="Anschrift" />
  </el-table>
  <el-pagination v-model:current-page="page" :page-size="SIZE" :total="all.length" layout="total, prev, pager, next" />
</template>
